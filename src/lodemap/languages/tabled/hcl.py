from tree_sitter import Node

from lodemap.languages.tabled.lowering import Tabled

_PREFIXES = {"variable": "var", "resource": ""}


class Hcl(Tabled):
    is_global = True
    modifiers = {}
    query = """
        (config_file (body (block (identifier) @_word (string_lit) @name . (block_start) @body
            (#any-of? @_word "variable" "output")) @variable))
        (config_file (body (block (string_lit) @name . (block_start) @body) @object))
        (config_file (body (block (identifier) @_word (body (attribute (identifier) @name) @constant)
            (#eq? @_word "locals"))))
        (config_file (body (attribute (identifier) @name) @variable))

        (function_call (identifier) @call)
        (variable_expr) @read
    """

    def spelling(self, node: Node) -> str:
        """The address by which expressions name a block: `var.size`, `local.tags`, `aws_vpc.main`."""
        parent = node.parent
        if parent is not None and node.type == "string_lit":
            words = [self.text(c).strip('"') for c in parent.children if c.type in ("identifier", "string_lit")]
            return ".".join(filter(None, [_PREFIXES.get(words[0], words[0]), *words[1:]]))
        if parent is not None and parent.type == "attribute" and parent.parent and parent.parent.parent:
            return ("local." if parent.parent.parent.type == "block" else "") + self.text(node)
        name, after = self.text(node), node.next_named_sibling
        for _ in range(2 if name == "data" else 1):
            if after is not None and after.type == "get_attr":
                name, after = name + self.text(after), after.next_named_sibling
        return name
