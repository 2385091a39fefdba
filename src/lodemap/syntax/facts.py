"""What is known about a file from its bytes alone. Positions are byte offsets into the file as saved."""

from __future__ import annotations

import marshal
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Final, TypeVar, cast

from lodemap.syntax.expressions import Expr
from lodemap.syntax.parts import Part, StoredParts

try:
    from isal import isal_zlib as zlib
except ImportError:  # Windows on ARM. The format is the same.
    import zlib  # type: ignore[no-redef]

# Kinds of definition. Languages use the nearest of these, so that filters mean the same everywhere.
FUNCTION_KINDS: Final = frozenset({"function", "method", "constructor", "macro"})
CLASS_KINDS: Final = frozenset({"class", "interface", "struct", "enum", "trait", "object", "impl"})
TYPE_KINDS: Final = CLASS_KINDS | {"type", "type_parameter"}
VARIABLE_KINDS: Final = frozenset({"variable", "constant", "field", "property", "variant"})
NAMESPACE_KINDS: Final = frozenset({"module", "namespace"})
_SPLITTABLE_KINDS: Final = CLASS_KINDS | NAMESPACE_KINDS  # a file may be split between the declarations inside these

# Flags of a definition. All bits are handed out here.
HIDDEN: Final = 1 << 0  # only the resolver sees it: a lambda, an object literal, a type parameter
STATIC: Final = 1 << 1
PRIVATE: Final = 1 << 2  # not part of the public interface, by keyword or by convention
FILE_LOCAL: Final = 1 << 3  # other files can't name it: C's `static`
BODILESS: Final = 1 << 4  # a prototype or an overload's signature, whose body stands elsewhere
ABSTRACT: Final = 1 << 5
ASYNC: Final = 1 << 6
GENERATOR: Final = 1 << 7
GETTER: Final = 1 << 8  # a function that is called by reading it
PARTIAL: Final = 1 << 9  # a class that may be continued elsewhere under the same name
EXTENSION: Final = 1 << 10  # adds to its `receiver`, but only for code that has it in scope
SELF_PARAMETER: Final = 1 << 11  # when called through its class, it takes the receiver as first argument
OVERRIDE: Final = 1 << 12  # marked as overriding, perhaps something outside the project
EXPORTED: Final = 1 << 13
PROTECTED: Final = 1 << 14  # only its class and subclasses can name it; set for C#
OTHER_SYSTEM: Final = 1 << 15  # left out of a default build on Linux
# A lowering uses these while it reads modifiers, and clears them.
IS_CONSTANT: Final = 1 << 16  # `const`, `final`
IS_INTERNAL: Final = 1 << 17
PROVIDES_KEY: Final = 1 << 19  # see `syntax.joins`
IMPLEMENTER: Final = 1 << 20  # it carries out what is declared apart from it; see `resolve.implementing`
CONST_THIS: Final = 1 << 21  # C++: a `const` method, which is another function than its namesake without the word
CONST_VALUE: Final = 1 << 22  # C++: what it holds, returns or points to is `const`
SHARES_CODE: Final = 1 << 23  # one of several that head..body declares; start..end is only where it is named
# The graph adds this to its own copy of the flags.
HOOK: Final = 1 << 18  # it may be called without being named

# A parameter is (name, type, default, flags).
Parameter = tuple[str, Expr | None, Expr | None, int]
VARIADIC: Final = 1  # takes the remaining positional arguments; its type is that of one of them
KEYWORDS: Final = 2  # takes the remaining named arguments
KEYWORD_ONLY: Final = 4
BY_REFERENCE: Final = 8  # C#'s `ref` and `out`
IN_ORDER: Final = 16  # its argument keeps its place and repeats its name as a label; "" is no label. Set on all or none
TAKES_BLOCK: Final = 32  # it has a function type, so that a block after the parentheses may be its argument
ANY_PARAMETERS: Final[tuple[Parameter, ...]] = (("", None, None, VARIADIC),)

# A binding is (kind, start, end, payload): what a name means in a stretch of its scope.
Binding = tuple[int, int, int, Any]
DEFINITION: Final = 0  # payload: the definition's index
ALIAS: Final = 1  # payload: a naming expression that links pass through, such as an import
LOCAL: Final = 2  # payload: the value; invisible outside start..end
ASSIGNED: Final = 3  # payload: the value; certain until `end`, one possibility among others after it
NARROWED: Final = 4  # payload: the value that a test proved for start..end
DECLARING: Final = frozenset({DEFINITION, ALIAS})  # the other kinds give a name only a value

EVERYWHERE: Final = 2**31 - 1  # the end of a binding that holds in its whole scope

DamagedFacts: Final = cast("type[Exception]", zlib.error)  # raised by `unpack`

PART_SIZE = 4000  # bytes of source after which the stored facts may begin another part
_FEWEST_PARTS: Final = 6  # a smaller file is as quickly decoded whole
_MOST_SEARCHES: Final = 16  # after this many searches of the stored parts, decoding them all is cheaper

STUB_MARK: Final = "<"  # opens the path of a language's built-in declarations, as in "<python>/builtins.py"

Result = TypeVar("Result")
# A top-level function that gives the words under which a definition is to be found, from its own fields alone.
Selector = Callable[["Definition"], Iterable[str]]


class Definition:
    """A named or anonymous declaration, and the scope that it opens. A file's first definition is the file itself."""

    __slots__ = (
        "at", "bases", "body", "context", "decorators", "end", "file", "flags", "head", "index", "kind", "name",
        "names", "parameters", "parent", "receiver", "shared", "start", "type", "type_parameters", "value", "wildcards",
    )  # fmt: skip

    def __init__(
        self,
        file: FileFacts,
        index: int,
        name: str,
        kind: str,
        parent: int,
        at: int,
        start: int,
        head: int,
        body: int,
        end: int,
        flags: int = 0,
        names: dict[str, list[Binding]] | None = None,
        parameters: tuple[Parameter, ...] = (),
        type: Expr | None = None,
        value: Expr | None = None,
        bases: tuple[Expr, ...] = (),
        decorators: tuple[Expr, ...] = (),
        type_parameters: tuple[Expr, ...] = (),
        receiver: Expr | None = None,
        context: Expr | None = None,
        wildcards: tuple[Expr, ...] = (),
        shared: str | None = None,
    ) -> None:
        self.file = file
        self.index = index
        self.name = name
        self.kind = kind
        self.parent = parent  # index of the enclosing scope; -1 for the file
        self.at = at  # of the name
        self.start = start  # decorators included
        self.head = head  # the signature is head..body
        self.body = body
        self.end = end
        self.flags = flags
        self.names = names
        self.parameters = parameters  # without the receiver
        self.type = type  # as declared: of a variable or a function's result; an alias's target; a bound
        self.value = value  # what is assigned to a variable, or what a function returns
        self.bases = bases
        self.decorators = decorators
        self.type_parameters = type_parameters
        self.receiver = receiver  # the type that it adds to, when declared away from it
        self.context = context  # what its surroundings expect a lambda or literal to be
        # Values whose members are all in this scope; on a class, the sources of static members.
        self.wildcards = wildcards
        self.shared = shared  # the dotted name of the project-wide namespace that this scope is a part of

    def row(self) -> tuple[Any, ...]:
        return (
            self.name, self.kind, self.parent, self.at, self.start, self.head, self.body, self.end, self.flags,
            self.names, self.parameters, self.type, self.value, self.bases, self.decorators, self.type_parameters,
            self.receiver, self.context, self.wildcards, self.shared,
        )  # fmt: skip

    @property
    def outer(self) -> Definition | None:
        return self.file.definitions[self.parent] if self.parent >= 0 else None

    def outwards(self) -> Iterator[Definition]:
        """This definition and each scope around it, the file last."""
        scope: Definition | None = self
        while scope is not None:
            yield scope
            scope = scope.outer

    @property
    def line(self) -> int:
        return self.file.line_of(self.at)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name} {self.file.path}:{self.line}>"


class FileFacts:
    """The definitions and sites of one file. `path` is only a label: no fact depends on it."""

    __slots__ = (
        "_parts", "_shared", "continuations", "definitions", "derived", "exports", "imports", "is_ours", "is_stub",
        "language", "line_starts", "path", "postings", "problem",
    )  # fmt: skip

    def __init__(self, path: str, language: str) -> None:
        self.path = path
        self.language = language
        self.is_stub = path.startswith(STUB_MARK)  # it is built into lodemap, and lists only some members of a type
        self.is_ours = not self.is_stub  # it is the project's own, and neither a stub nor an installed library's
        self._parts: Part | StoredParts = Part([], [], [], [])
        self.definitions: Sequence[Definition] = self._parts.definitions
        self.imports: list[Expr] = []
        self.exports = 0  # index of the definition whose names importers see
        self.line_starts = array("I")
        self.continuations = array("I")  # offsets of UTF-8 continuation bytes, to count columns in characters
        self.problem = ""  # why these facts may be incomplete
        self.postings: dict[str, list[Any]] = {}  # more keys to store it under, each with what it has there
        self.derived: dict[Hashable, Any] = {}  # see `derived`
        self._shared: list[int] | None = None

    @property
    def is_library(self) -> bool:
        return not (self.is_ours or self.is_stub)

    @property
    def whole(self) -> Part:
        """Decodes whatever is still only stored, as going through all definitions or sites does."""
        if not isinstance(self._parts, Part):
            self._parts = self._parts.joined()
            self.definitions = self._parts.definitions
        return self._parts

    @property
    def calls(self) -> list[Expr]:
        return self.whole.calls

    @property
    def uses(self) -> list[Expr]:
        return self.whole.uses

    @property
    def writes(self) -> list[Expr]:
        return self.whole.writes

    def parts_naming(self, name: str | None) -> list[Part]:
        """The parts that may define or use a name. For None, all of them."""
        if name is None or isinstance(self._parts, Part) or self._parts.searches >= _MOST_SEARCHES:
            return [self.whole]
        return self._parts.naming(name)

    def parts_around(self, at: int) -> list[Part]:
        """The parts that may have a definition around a position, other than the file's own."""
        return [self._parts] if isinstance(self._parts, Part) else self._parts.around(at)

    def line_of(self, at: int) -> int:
        return bisect_right(self.line_starts, at)

    def column_of(self, at: int) -> int:
        start = self.line_starts[self.line_of(at) - 1]
        return 1 + at - start - (bisect_left(self.continuations, at) - bisect_left(self.continuations, start))

    def named(self, name: str) -> list[Definition]:
        if not isinstance(self._parts, Part):
            return [d for part in self.parts_naming(name) for d in part.definitions if d.name == name]
        return self.select(own_name, name)

    def select(self, selector: Selector, word: str) -> list[Definition]:
        """The definitions that a selector gives a word. The asker depends on these alone, not on the whole file."""
        return definitions_by_word(self, selector).get(word, [])

    def scope_at(self, at: int) -> Definition:
        """The innermost function, class or namespace around a position."""
        starts, scopes = _scopes_in_order(self)
        scope = scopes[max(bisect_right(starts, at) - 1, 0)]
        while scope.parent >= 0 and not scope.start <= at < scope.end:
            scope = self.definitions[scope.parent]
        return scope

    def shared_scopes(self, namespace: str) -> list[Definition]:
        scopes = map(self.definitions.__getitem__, self._shared_indexes())
        return [scope for scope in scopes if scope.shared == namespace]

    def _shared_indexes(self) -> list[int]:
        if self._shared is None:
            self._shared = [definition.index for definition in self.definitions if definition.shared is not None]
        return self._shared

    def pack(self) -> bytes:
        starts = self._part_starts() if self.definitions[0].end > _FEWEST_PARTS * PART_SIZE else ()
        parts = [part.dump() for part in (self.whole.split(starts) if starts else [self.whole])]
        layout = (self.line_starts.tobytes(), self.continuations.tobytes())
        shared, entries = self._shared_indexes(), [entry for entry, _ in parts]
        about = (self.language, self.imports, self.exports, self.problem, self.postings)
        head = marshal.dumps((*about, shared, layout, entries), 4)
        return zlib.compress(b"".join([head, *[data for _, data in parts]]), 1)

    def _part_starts(self) -> list[Definition]:
        """The definitions at which a part may begin. None is inside a function, a value or a generic class."""
        starts = []
        earliest = PART_SIZE
        for definition in self.definitions[1:]:
            is_hidden = definition.flags & HIDDEN
            if definition.start >= earliest and not is_hidden:
                starts.append(definition)
                earliest = definition.start + PART_SIZE
            if definition.end > earliest and (
                is_hidden or definition.type_parameters or definition.kind not in _SPLITTABLE_KINDS
            ):
                earliest = definition.end
        return starts

    @staticmethod
    def unpack(path: str, blob: bytes) -> FileFacts:
        data = zlib.decompress(blob)
        language, imports, exports, problem, postings, shared, layout, entries = marshal.loads(data)
        facts = FileFacts(path, language)
        facts.imports, facts.exports, facts.problem, facts._shared = imports, exports, problem, shared
        facts.postings = postings
        facts.line_starts.frombytes(layout[0])
        facts.continuations.frombytes(layout[1])
        stored = StoredParts(data, entries, facts._define)
        facts._parts = stored if len(entries) > 1 else stored.part(0)
        facts.definitions = stored if len(entries) > 1 else facts.whole.definitions
        return facts

    def _define(self, first: int, rows: list[tuple[Any, ...]]) -> list[Definition]:
        return [Definition(self, index, *row) for index, row in enumerate(rows, first)]

    def release(self) -> None:
        """Lets the facts be freed without the cycle collector, which is off in workers."""
        self._parts = Part([], [], [], [])
        self.definitions, self.derived = (), {}


def derived(work_out: Callable[..., Result]) -> Callable[..., Result]:
    """Remembers a function of a file's facts. The result is kept in those facts, so it is freed with them."""

    def remembered(facts: FileFacts, *arguments: Hashable) -> Result:
        key = (work_out, *arguments) if arguments else work_out
        if key not in facts.derived:
            facts.derived[key] = work_out(facts, *arguments)
        result: Result = facts.derived[key]
        return result

    return remembered


def own_name(definition: Definition) -> Iterable[str]:
    return (definition.name,)


@derived
def definitions_by_word(facts: FileFacts, selector: Selector) -> dict[str, list[Definition]]:
    by_word: dict[str, list[Definition]] = {}
    for definition in facts.definitions:
        for word in selector(definition):
            by_word.setdefault(word, []).append(definition)
    return by_word


@derived
def _scopes_in_order(facts: FileFacts) -> tuple[list[int], list[Definition]]:
    scopes = sorted((d for d in facts.definitions if d.kind not in VARIABLE_KINDS), key=lambda d: d.start)
    return [scope.start for scope in scopes], scopes
