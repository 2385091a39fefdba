"""Lowers C#'s namespaces and usings."""

from tree_sitter import Node

from lodemap.languages.csharp.names import GLOBAL_USINGS
from lodemap.languages.csharp.statements import CSharpStatements
from lodemap.syntax.expressions import NOTHING, Expr
from lodemap.syntax.facts import DEFINITION, EVERYWHERE, FILE_LOCAL, HIDDEN, Definition
from lodemap.syntax.lowering import child_of, parts_of


class CSharpNamespaces(CSharpStatements):
    def on_namespace_declaration(self, node: Node) -> Expr:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.lower_children(node)
        last = name.child_by_field_name("name") or name
        place = self.open_namespace(self._dotted(name), last.start_byte, node, body)
        namespace = self.scope
        if body is None and (semicolon := child_of(node, ";")):
            namespace.body = semicolon.start_byte
        for member in body.named_children if body else node.named_children[1:]:
            self.table[member.kind_id](member)
        self.leave(place)
        return NOTHING

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def _dotted(self, name: Node) -> str:
        return "".join(self.text(name).split()).replace("@", "")

    def on_using_directive(self, node: Node) -> Expr:
        parts, alias = parts_of(node), node.child_by_field_name("name")
        if not parts:
            return NOTHING
        target, scope = parts[-1], self._global_usings(node) if child_of(node, "global") else self.scope
        dotted = self._dotted(target)
        if "<" in dotted or target.type not in ("identifier", "qualified_name", "alias_qualified_name"):
            written = self.lower_type(target)
            if alias is None:
                self.wildcard(written, scope)
            else:
                named = self.declare(self.text(alias), alias.start_byte, "type", node, None, FILE_LOCAL | HIDDEN)
                named.type = written
                self.adopt(scope, named)
        elif alias is None and child_of(node, "static") is None:
            self.wildcard(self.imported(dotted, "", target.end_byte), scope)
        else:
            last = target.child_by_field_name("name") or target
            name = self._dotted(last)
            imported = self.imported(dotted.removesuffix(name).removesuffix("."), name, last.start_byte)
            if alias is None:
                self.wildcard(imported, scope)
            else:
                self.alias(self.text(alias), imported, scope)
        return NOTHING

    def _global_usings(self, node: Node) -> Definition:
        """The scope through which the other files of the project find this file's global usings."""
        holder = self.defined_in(self.module, GLOBAL_USINGS)
        if holder is None:
            holder = self.declare_at("", node.start_byte, "namespace", node.start_byte, node.start_byte, HIDDEN)
            self.bind(GLOBAL_USINGS, (DEFINITION, 0, EVERYWHERE, holder.index), self.module)
        return holder
