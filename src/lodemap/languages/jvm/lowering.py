"""What the lowerings of Java, Kotlin and Scala have in common."""

from collections.abc import Sequence

from tree_sitter import Node

from lodemap.languages.jvm.names import CONSTRUCTORS
from lodemap.syntax.expressions import (
    BUILTIN,
    CALL,
    CONTAINER,
    DEFINED,
    GENERIC,
    INSTANCE,
    LITERAL,
    MEMBER,
    NEW,
    PARAMETER,
    SELF,
    SPECIAL,
    SPREAD,
    TYPE_MEMBER,
    TYPE_NAME,
    UNKNOWN,
    Expr,
    moved_to,
    name_in,
    union,
)
from lodemap.syntax.facts import (
    ANY_PARAMETERS,
    CLASS_KINDS,
    DEFINITION,
    EVERYWHERE,
    LOCAL,
    VARIABLE_KINDS,
    VARIADIC,
    Definition,
    Parameter,
)
from lodemap.syntax.fields import AT, IDENTIFIER
from lodemap.syntax.lowering import Lowering

KEPT_ITEMS = 8  # of an array literal: enough to tell what it holds, and for the paths of a route
TEXT: Expr = (LITERAL, "String", None)


def array_of(element: Expr, container: str = "Array") -> Expr:
    return (GENERIC, (BUILTIN, container), (element,))


class _Unquoted(dict[bytes, str]):
    """Spellings, as in `Builder.words`, but a name in backticks is the same name without them."""

    def __missing__(self, spelt: bytes) -> str:
        word = spelt.decode("utf-8", "replace")
        self[spelt] = word[1:-1] if word.count("`") == 2 and word[0] == word[-1] == "`" else word
        return self[spelt]


class JvmLowering(Lowering):
    variadic_type = "Array"  # what a variadic parameter is inside its function

    def lower_root(self, root: Node) -> None:
        self.module.shared = ""
        if b"`" in self.source:
            self.words = _Unquoted()
        super().lower_root(root)

    def dotted(self, node: Node | None) -> str:
        return "".join(self.text(node).replace("`", "").split()) if node else ""

    def qualified_type(self, start: int, end: int) -> Expr:
        """A type such as `a.B.C`, from text that has no nodes."""
        named = UNKNOWN
        for part in self.source[start:end].split(b"."):
            name = self.words[part]
            is_first = named is UNKNOWN
            named = self.use(
                (TYPE_NAME, name, start, self.scope.index) if is_first else (TYPE_MEMBER, name, start, named)
            )
            start += len(part) + 1
        return named

    def import_name(self, holder: str, name: str, at: int, alias: str = "") -> None:
        """Import one name from a package or a class, perhaps under another name."""
        self._import_classes(holder, at - 1)
        self.alias(alias or name, self.imported(holder, name, at))

    def import_dotted(self, path: Node | None, alias: str = "", is_wildcard: bool = False) -> None:
        """`import a.b.C`, or with a wildcard after it, all that is in `a.b.C`."""
        if path is None:
            return
        holder, _, name = (dotted := self.dotted(path)).rpartition(".")
        if is_wildcard:
            self.import_all(dotted, path.end_byte)
        else:
            self.import_name(holder, name, path.end_byte - len(name.encode()), alias)

    def import_all(self, holder: str, end: int) -> None:
        self._import_classes(holder, end)
        self.wildcard(self.imported(holder, "", end))

    def _import_classes(self, holder: str, end: int) -> None:
        """The classes in the path that an import takes from, which ends at `end`, count as imported too."""
        while not holder.islower():
            holder, _, name = holder.rpartition(".")
            end = self.source.rfind(name.encode(), 0, end)
            if not holder or end < 0:
                break
            if name[:1].isupper():
                self.imported(holder, name, end)

    def constructor(self, owner: Definition, at: int, node: Node, body: Node | None, flags: int) -> Definition:
        definition = self.declare(owner.name, at, "constructor", node, body, flags)
        self.publish(definition, CONSTRUCTORS)
        return definition

    def bind_parameters(self, parameters: Sequence[Parameter]) -> None:
        function = self.scope
        function.parameters = tuple(parameters)
        for position, (name, declared, _, flags) in enumerate(parameters):
            value: Expr = (PARAMETER, function.index, position)
            if flags & VARIADIC:
                value = (INSTANCE, array_of(declared or UNKNOWN, self.variadic_type))
            if name:
                self.bind(name, (LOCAL, 0, EVERYWHERE, value))

    def outer_class(self, name: str) -> Definition | None:
        return next(
            (scope for scope in self.scope.outwards() if scope.kind in CLASS_KINDS and scope.name == name), None
        )

    def outer_self(self, name: str) -> Expr:
        """`this` of the enclosing class of that name."""
        owner = self.outer_class(name)
        return UNKNOWN if owner is None else (SELF, owner.index)

    def delegate(self, keyword: Node, arguments: Sequence[Expr]) -> Expr:
        """`this(...)` or `super(...)`. The site gets the class's name, so that `callers` finds it by name."""
        owner = self.enclosing_class()
        if owner is None:
            return UNKNOWN
        if self.text(keyword) != "super":
            return self.construct_own(owner, keyword.start_byte, arguments)
        base = name_in(owner.bases[0]) if owner.bases else None
        return self.call(moved_to(base, keyword.start_byte), arguments, NEW) if base else UNKNOWN

    def construct_own(self, owner: Definition, at: int, arguments: Sequence[Expr]) -> Expr:
        return self.call((TYPE_NAME, owner.name, at, max(owner.parent, 0)), arguments, NEW)

    def reference(self, node: Node, callee: Expr, operation: int = CALL) -> Expr:
        """`A::f` is a function that passes whatever it is given on to `f`."""
        function = self.anonymous("function", node)
        function.parameters = ANY_PARAMETERS
        function.value = self.call(callee, ((SPREAD, (DEFINED, function.index)),), operation)
        return (DEFINED, function.index)

    def give_back(self, function: Definition, value: Expr) -> None:
        """Adds a value that a lambda may return. If that is a lambda too, it is expected to have the result type."""
        self.add_value(function, value)
        self.expect(value, (SPECIAL, "result", ((DEFINED, function.index),)))

    def function_type(self, node: Node, parameters: Sequence[Expr], result: Expr) -> Definition:
        function = self.anonymous("function", node)
        function.parameters = tuple([("", parameter, None, 0) for parameter in parameters])
        function.type = result
        return function

    def call_member(self, name: str, at: int, receiver: Expr, arguments: Sequence[Expr]) -> Expr:
        """A call that the syntax implies, such as that of an operator."""
        return self.call((MEMBER, name, at, receiver), arguments)

    def is_variable(self, callee: Expr) -> bool:
        """Whether a NAME is a variable and not a function, going by what has been lowered so far."""
        for scope in self.scope.outwards():
            if scope.names and callee[IDENTIFIER] in scope.names:
                kind, _, end, payload = scope.names[callee[IDENTIFIER]][-1]
                if kind == LOCAL:
                    return bool(callee[AT] <= end)
                return kind == DEFINITION and self.definitions[payload].kind in VARIABLE_KINDS
        return False

    def array_literal(self, node: Node) -> Expr:
        items = self.lower_each(node)[:KEPT_ITEMS]
        return (CONTAINER, "Array", (union(items),) if items else ())
