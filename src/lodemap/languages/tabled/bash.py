from lodemap.languages.tabled.lowering import Tabled


class Bash(Tabled):
    modifiers = {}
    query = """
        (function_definition name: (word) @name body: (_) @body) @function
        (program (variable_assignment name: (variable_name) @name) @variable)
        (declaration_command (variable_assignment name: (variable_name) @name)) @variable
        (declaration_command ["local" "declare" "typeset"] (variable_name) @name) @variable
        (for_statement variable: (variable_name) @name @local)

        (command_name (word) @call)
        (variable_name) @read
    """
