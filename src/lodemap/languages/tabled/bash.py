import re

from lodemap.languages.tabled.lowering import Tabled

# What stands before a script's path, as in `"$(dirname "$0")/../lib/log.sh"`, may be any folder.
_UNKNOWN_FOLDER = re.compile(r"""^(?:.*(?:[)}`]|\$\w+)["']?/)?(?:\.\.?/)*""")


class Bash(Tabled):
    modifiers = {}
    query = """
        (function_definition name: (word) @name body: (_) @body) @function
        (program (variable_assignment name: (variable_name) @name) @variable)
        (declaration_command (variable_assignment name: (variable_name) @name)) @variable
        (declaration_command ["local" "declare" "typeset"] (variable_name) @name) @variable
        (for_statement variable: (variable_name) @name @local)

        (command name: (command_name) @_runs . argument: (_) @import @open
            (#any-of? @_runs "source" ".") (#match? @import "(^|/)[\\\\w.-]+[\\"']?$|^[\\"'][\\\\w.-]+[\\"']$"))
        (command name: (command_name) @_runs argument: (_) @import
            (#any-of? @_runs "bash" "sh" "exec") (#match? @import "[.](ba)?sh[\\"']?$"))
        ((command_name) @import (#match? @import "/[\\\\w.-]+[\\"']?$"))

        (command_name (word) @call)
        (variable_name) @read
    """

    def module_path(self, written: str) -> str:
        return re.sub(r"\.(?:ba)?sh$", "", _UNKNOWN_FOLDER.sub("", written.strip("\"'")))
