"""How definitions are named to users, and which definition holds a position.

Memories store monikers, so their form is permanent: `path#Outer.name`, plus `(parameter types)` for an overload, plus
`~2` where that still collides. A file's own moniker is its path.
"""

from __future__ import annotations

from bisect import bisect_right

from lodemap.catalogue import conventions_of
from lodemap.syntax.casing import pascal_case
from lodemap.syntax.expressions import (
    BUILTIN,
    GENERIC,
    INSTANCE,
    NAMING,
    NOTHING,
    SPECIAL,
    TUPLE,
    UNION,
    VARIABLE,
    Expr,
    name_in,
)
from lodemap.syntax.facts import (
    BODILESS,
    FUNCTION_KINDS,
    GETTER,
    HIDDEN,
    VARIABLE_KINDS,
    VARIADIC,
    Definition,
    FileFacts,
    derived,
)
from lodemap.syntax.fields import BUILTIN_NAME, FORM, IDENTIFIER, ITEMS, OP, OPERAND, OPERANDS, TYPE_ARGUMENTS
from lodemap.syntax.keys import DEFAULT_EXPORT
from lodemap.syntax.parts import Part

_FOLDER_MODULES = ("__init__", "index", "mod", "lib")


def is_visible(definition: Definition) -> bool:
    """Whether users see it as a symbol. The file itself is not one."""
    return definition.index > 0 and not definition.flags & HIDDEN


def is_local_field(definition: Definition) -> bool:
    """No symbol, though `path:line` can ask for its uses: a member of a local literal or type, or a file's TypeVar."""
    is_type_variable = definition.kind == "type_parameter" and not definition.parent
    is_named = definition.kind in ("field", "property") or is_type_variable
    return bool(definition.flags & HIDDEN) and is_named and definition.name.isidentifier()


def visible_definitions(facts: FileFacts) -> list[Definition]:
    return [definition for definition in facts.definitions[1:] if not definition.flags & HIDDEN]


def visible_named(facts: FileFacts, name: str) -> list[Definition]:
    return [definition for definition in facts.named(name) if is_visible(definition)]


def enclosing(facts: FileFacts, at: int) -> Definition:
    """The innermost visible definition around a byte offset, or else the file's own definition."""
    starts, holders = _stretches(facts, *facts.parts_around(at))
    return holders[bisect_right(starts, at) - 1]


def stretches(facts: FileFacts) -> tuple[list[int], list[Definition]]:
    """The offsets at which the enclosing definition changes, and that definition from each of them on."""
    return _stretches(facts, facts.whole)


@derived
def _stretches(facts: FileFacts, *parts: Part) -> tuple[list[int], list[Definition]]:
    visible = [d for part in parts for d in part.definitions if not d.flags & HIDDEN]
    starts, holders = [0], [facts.definitions[0]]
    around: list[Definition] = []

    def close(until: float) -> None:
        while around and around[-1].end <= until:
            starts.append(max(around.pop().end, starts[-1]))
            holders.append(around[-1] if around else holders[0])

    for definition in sorted(visible, key=lambda d: (d.start, -d.end)):
        close(definition.start)
        # The call in `self.size = measure()` belongs to the function, not to the field.
        if definition.kind in VARIABLE_KINDS and around and around[-1].kind in FUNCTION_KINDS:
            continue
        around.append(definition)
        starts.append(definition.start)
        holders.append(definition)
    close(float("inf"))
    return starts, holders


def owner_of(definition: Definition) -> Definition | None:
    """The visible definition in the same file that this one is written in; None at the top of the file."""
    scope = definition.outer
    while scope is not None and scope.index and scope.flags & HIDDEN:
        # An object literal's members belong to the variable that holds it.
        holder = enclosing(scope.file, scope.start)
        around = holder.outer if holder.kind == "property" else None  # the literal that it is a key of
        is_beside = holder.parent == scope.parent or (around is not None and around.parent == scope.parent)
        if holder.kind in VARIABLE_KINDS and holder.start < scope.start and is_beside:
            return holder
        scope = scope.outer
    return scope if scope is not None and scope.index else None


def name_parts(definition: Definition) -> list[str]:
    """The names from the top of the file down, as answers show them."""
    parts = declared_parts(definition)
    return [_shown(parts[0], definition.file.path), *parts[1:]] if parts and parts[0] == DEFAULT_EXPORT else parts


def label_in(moniker: str, path: str) -> str:
    """What answers call the definition with this moniker, beside its path."""
    first, dot, rest = moniker.removeprefix(path).removeprefix("#").partition(".")
    return (_shown(first, path) if first == DEFAULT_EXPORT else first) + dot + rest


def _shown(default: str, path: str) -> str:
    return name_of_file(path) if conventions_of(path).file_is_component else default


def name_of_file(path: str) -> str:
    """What a default export with no name of its own goes by: `PetCard` for `pet-card.vue`."""
    return pascal_case("".join(module_parts(path)[-1:])) or DEFAULT_EXPORT


def module_parts(path: str) -> list[str]:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders if stem in _FOLDER_MODULES else [*folders, stem]


def declared_parts(definition: Definition) -> list[str]:
    """The names from the top of the file down. A member declared away from its type comes under that type."""
    parts = []
    current: Definition | None = definition
    while current is not None and current.index:
        if not current.flags & HIDDEN or (current is definition and is_local_field(definition)):
            parts.append(current.name)
        receiver = _receiver_name(current)
        if receiver and not (current.kind == "impl" and parts[-1:] == [receiver]):
            parts.append(receiver)
        current = owner_of(current)
    return parts[::-1]


def _receiver_name(definition: Definition) -> str:
    scope = definition
    while scope.receiver is None:
        outer = scope.outer
        if outer is None or not outer.flags & HIDDEN:
            return ""
        scope = outer
    named = name_in(scope.receiver)
    return str(named[IDENTIFIER]) if named else type_label(scope.receiver)


def qualified_name(definition: Definition) -> str:
    """`Outer.name`; for a file, its path."""
    return ".".join(name_parts(definition)) or definition.file.path


def moniker(definition: Definition) -> str:
    if definition.flags & HIDDEN and definition.index:
        return moniker(enclosing(definition.file, definition.at))
    path = definition.file.path
    if not definition.index:
        return path
    return f"{path}#{_labels(definition.file, definition.name)[definition]}"


@derived
def _labels(facts: FileFacts, name: str) -> dict[Definition, str]:
    """What follows the path in the monikers of a file's namesakes."""
    by_parts: dict[tuple[str, ...], list[Definition]] = {}
    for definition in visible_named(facts, name):
        by_parts.setdefault(tuple(declared_parts(definition)), []).append(definition)
    return {
        definition: ".".join(parts) + distinction
        for parts, peers in by_parts.items()
        for definition, distinction in (_distinctions(peers) if len(peers) > 1 else {peers[0]: ""}).items()
    }


def _distinctions(peers: list[Definition]) -> dict[Definition, str]:
    """What tells apart definitions with one qualified name. A lone body or a getter keeps the plain name."""
    peers = sorted(peers, key=lambda d: (bool(d.flags & BODILESS), d.kind == "impl", not d.flags & GETTER, d.at))
    functions = [d for d in peers if d.kind in FUNCTION_KINDS and not d.flags & GETTER]
    bodies = [d for d in functions if not d.flags & BODILESS]
    labels = {d: parameter_label(d) for d in functions}
    if len(set(labels.values())) == 1:
        labels = {}
    elif len(bodies) == 1:
        del labels[bodies[0]]
    counts: dict[str, int] = {}
    distinctions = {}
    for peer in peers:
        label = labels.get(peer, "")
        count = counts[label] = counts.get(label, 0) + 1
        distinctions[peer] = label if count == 1 else f"{label}~{count}"
    return distinctions


def parameter_label(definition: Definition) -> str:
    """`(int,List<String>)`, with `_` for a parameter that declares no type."""
    labels = (type_label(type) + "..." * bool(flags & VARIADIC) for _, type, _, flags in definition.parameters)
    return f"({','.join(labels)})"


def type_label(type: Expr | None) -> str:
    if type is None:
        return "_"
    operation = type[OP]
    if operation in NAMING or operation == VARIABLE:
        return str(type[IDENTIFIER])
    if operation == BUILTIN:
        return str(type[BUILTIN_NAME])
    if operation == INSTANCE:
        return type_label(type[OPERAND])
    if operation == GENERIC:
        return f"{type_label(type[OPERAND])}<{','.join(map(type_label, type[TYPE_ARGUMENTS]))}>"
    if operation == SPECIAL and type[FORM] == "*":
        return type_label(type[OPERANDS][0]) + "*"
    if operation == UNION:
        return "|".join(type_label(alternative) for alternative in type[ITEMS] if alternative != NOTHING)
    if operation == TUPLE:
        return f"[{','.join(map(type_label, type[ITEMS]))}]"
    return "_"
