"""The edits that rename a symbol."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lodemap.errors import LodemapError
from lodemap.graph.uses import references_of
from lodemap.languages.spelling import Occurrence, spelling_of
from lodemap.mentions.kinds import PARAMETER
from lodemap.mentions.occurrences import Judge, Sought, is_member, name_at
from lodemap.resolve.scopes import bindings_of
from lodemap.resolve.sites import SURE, Link, all_sites, named_by
from lodemap.resolve.values import ALL_SPACES, Instance, alternatives
from lodemap.syntax.expressions import DEFINED, IMPORT, MEMBER, NAME, TYPE_NAME, VALUE_NAMES, Expr
from lodemap.syntax.facts import ALIAS, HIDDEN, Definition, FileFacts
from lodemap.syntax.fields import AT, DEFINITION_INDEX, DOMAIN, IDENTIFIER, OP, RECEIVER
from lodemap.syntax.keys import held_by

if TYPE_CHECKING:
    from lodemap.indexing.snapshot import Snapshot
    from lodemap.renaming.relatives import Relatives
    from lodemap.resolve.links import Linker


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes
    at: int  # of the old name, which is all of start..end unless it was shorthand
    variable_at: int = 0  # where shorthand was expanded: the offset in `text` of the variable's name


def edited(source: bytes, edits: list[Edit]) -> bytes:
    ends = [0, *(edit.end for edit in edits)]
    pieces = [source[end : edit.start] + edit.text for end, edit in zip(ends, edits, strict=False)]
    return b"".join(pieces) + source[ends[-1] :]


def links_named(linker: Linker, file: FileFacts, name: str) -> list[Link]:
    return linker.link(all_sites(file, name), file)


class Plan:
    """Nothing is written. `sources` has the text of each file to edit, and `edits` its edits in order."""

    def __init__(
        self, snapshot: Snapshot, linker: Linker, relatives: Relatives, asked: list[Definition], new: str
    ) -> None:
        self._snapshot, self._linker = snapshot, linker
        self.old, self.new = asked[0].name, new
        self.sources: dict[str, bytes] = {}
        self.links: list[Link] = []  # the sure uses that are edited
        self.guesses: list[Link] = []
        self.respelt: list[Link] = []  # uses that spell the name in another way, such as `<pet-card>`
        self.kept: list[Link] = []  # uses under a name that stays, such as an import's alias
        self.definitions = relatives.of(asked)
        while True:
            relatives.require_own(self.definitions)
            self._find_uses()
            if not (bound := list(self._bound_to_the_same_name())):
                break
            self.definitions = relatives.of(self.definitions + bound)
        self.edits = self._edits()

    def edited_words(self) -> set[tuple[str, int]]:
        """The path and offset of each occurrence that is changed."""
        return {(path, edit.at) for path, edits in self.edits.items() for edit in edits}

    def _source(self, path: str) -> bytes:
        if path not in self.sources:
            if (source := self._snapshot.exact_source(path)) is None:
                raise LodemapError(f"{path} has changed since it was indexed. Nothing was renamed.")
            self.sources[path] = source
        return self.sources[path]

    def _start(self, file: FileFacts, at: int) -> int | None:
        return name_at(self._source(file.path), at, self.old)

    def _start_of_use(self, link: Link) -> int | None:
        """A site may also be one part of a longer word, as in Django's `owner__email`."""
        is_written = link.name == self.old and self._source(link.file.path).startswith(self.old.encode(), link.at)
        return link.at if is_written else self._start(link.file, link.at)

    def _find_uses(self) -> None:
        uses, renamed = references_of(self._linker, self.definitions), set(self.definitions)
        self.links, self.respelt, self.kept, self.guesses = [], [], [], uses.guesses
        for link in uses.links:
            if not self._names_directly(link, renamed):
                self.kept.append(link)
            elif self._start_of_use(link) is not None and self._is_renamable(link):
                self.links.append(link)
            else:
                old, spelt = self.old.lower(), link.name.lower()
                # As `owner_id` is from `owner`, and `total` from `getTotal`.
                is_derived = named_by(link)[OP] == MEMBER and (old in spelt or old.endswith(spelt))
                (self.respelt if is_derived or link.name == self.old or link.via == "key" else self.kept).append(link)

    def _is_renamable(self, link: Link) -> bool:
        return link.via != "key" or self._linker.resolver.domain(named_by(link)[RECEIVER][DOMAIN]).is_renamable

    def _names_directly(self, link: Link, renamed: set[Definition]) -> bool:
        """A link may lead on through a variable or key of the same name, as after `save = store.save`."""
        named = named_by(link)
        if self._is_through_alias(named, link.file):
            return False
        found = self._linker.resolver.resolve(named, link.file, ALL_SPACES).definitions
        if not renamed.isdisjoint(found):
            return True
        return link.target in renamed and not (found and all(map(held_by, found)))

    def _is_through_alias(self, named: Expr, file: FileFacts) -> bool:
        """After `const { save } = store` or `api = { save }`, the variable or key keeps its name. An import doesn't."""
        if named[OP] in (NAME, TYPE_NAME):
            bindings = bindings_of(named, file)
        elif named[OP] == MEMBER:
            receivers = alternatives(self._linker.resolver.evaluate(named[RECEIVER], file))
            literals = [each.definition for each in receivers if isinstance(each, Instance)]
            tables = [
                each.names or {}
                for each in literals
                if each.kind == "object" and each not in _exported_literals(each.file)
            ]
            bindings = [binding for names in tables for binding in names.get(named[IDENTIFIER], ())]
        else:
            return False
        in_force = [(kind, target) for kind, start, end, target in bindings if start <= named[AT] <= end]
        if not in_force or in_force[-1][0] != ALIAS:
            return False
        target = in_force[-1][1]
        if target[OP] == IMPORT:  # `const Cart = require("./cart")` chose its name freely
            return not target[IDENTIFIER]
        return target[OP] in VALUE_NAMES and spelling_of(file.language).shorthand is not None

    def _bound_to_the_same_name(self) -> Iterator[Definition]:
        """What else an edited word declares or means: Go's embedded field, or the member of a union's other type."""
        renamed, by_proof = set(self.definitions), self._linker.first_pass()
        places: dict[FileFacts, set[int]] = {}
        for link in self.links:
            places.setdefault(link.file, set()).add(link.at)
        members = {(link.file, link.at) for link in self.links if named_by(link)[OP] == MEMBER}
        for file, offsets in places.items():
            for other in file.named(self.old):
                is_meant = other.at in offsets and other not in renamed
                is_key = is_member(other) and (file, other.at) in members
                if is_meant and (is_key or self._expansion(file, other.at, self.old, self.old) is None):
                    yield other
            for link in links_named(by_proof, file, self.old) if members else ():
                target = link.target
                is_shared = (file, link.at) in members and link.score >= SURE and named_by(link)[OP] == MEMBER
                if is_shared and target and target not in renamed and target.name == self.old and is_member(target):
                    yield target

    def _edits(self) -> dict[str, list[Edit]]:
        keys: set[tuple[FileFacts, int]] = set()  # the places at which a member is renamed
        variables: set[tuple[FileFacts, int]] = set()  # and anything else. Shorthand may be both.
        for definition in self.definitions:
            if self._start(definition.file, definition.at) is None:
                if not (definition.flags & HIDDEN or definition.kind == "constructor"):
                    raise LodemapError(f"Its name is not written out at {definition.file.path}:{definition.line}.")
                continue
            (keys if is_member(definition) else variables).add((definition.file, definition.at))
        variables.update(self._uses_as_parameter())
        for link in self.links:
            place, named = (link.file, link.at), named_by(link)
            (keys if named[OP] == MEMBER else variables).add(place)
            if named[OP] == IMPORT or (named[OP] == NAME and _is_exported_as_it_is(named, link.file)):
                keys.add(place)
        edits: dict[str, dict[int, Edit]] = {}
        for file, at in sorted(keys | variables, key=lambda place: (place[0].path, place[1])):
            edit = self._edit_at(file, at, (file, at) in keys, (file, at) in variables)
            edits.setdefault(file.path, {})[edit.start] = edit
        for path, edit in self._repeating_aliases():
            edits.setdefault(path, {})[edit.start] = edit
        return {path: sorted(by_start.values()) for path, by_start in edits.items()}

    def _edit_at(self, file: FileFacts, at: int, is_key: bool, is_variable: bool) -> Edit:
        start, old, new = self._start(file, at) or at, self.old.encode(), self.new.encode()
        key, variable = (self.new if is_key else self.old), (self.new if is_variable else self.old)
        if expansion := self._expansion(file, start, key, variable) if key != variable else None:
            return Edit(*expansion, start, expansion[2].rindex(variable.encode()))
        return Edit(start, start + len(old), new, start)

    def _repeating_aliases(self) -> Iterator[tuple[str, Edit]]:
        """In `import a as a` and `export { default as a }`, the alias is the symbol's own name and follows it."""
        alias = re.compile(rb"[^\s,;]+\s+as\s+(%b)(?![\w$])" % re.escape(self.old.encode()))
        for link in (*self.links, *self.kept):
            if named_by(link)[OP] == IMPORT and (found := alias.match(self._source(link.file.path), link.at)):
                yield link.file.path, Edit(*found.span(1), self.new.encode(), found.start(1))

    def _expansion(self, file: FileFacts, at: int, key: str, variable: str) -> tuple[int, int, bytes] | None:
        expand = spelling_of(file.language).shorthand
        if expand is None:
            return None
        return expand(Occurrence(file.language, self._source(file.path), at, self.old), key, variable)

    def _uses_as_parameter(self) -> Iterator[tuple[FileFacts, int]]:
        """A constructor's parameter that declares a field has to follow it."""
        sought = Sought(self.old)
        sought.add(self.definitions)
        judge = Judge(self._linker, sought, [])
        for file in {each.file for each in self.definitions if is_member(each)}:
            verdicts = judge.verdicts(file.path, self._source(file.path))
            yield from ((file, at) for at, verdict in verdicts.items() if verdict == PARAMETER)


def _exported_literals(file: FileFacts) -> list[Definition]:
    """As in `module.exports = { save }`, whose keys are renamed with their importers."""
    exports = file.definitions[file.exports]
    values = (value for value in (exports.value, *exports.wildcards) if value and value[OP] == DEFINED)
    return [file.definitions[value[DEFINITION_INDEX]] for value in values]


def _is_exported_as_it_is(named: Expr, file: FileFacts) -> bool:
    bindings = (
        binding for each in _exported_literals(file) for binding in (each.names or {}).get(named[IDENTIFIER], ())
    )
    return any(kind == ALIAS and target == named for kind, _, _, target in bindings)
