"""Says of each whole-word occurrence of a symbol's name whether it is a use, something else, or a mention."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Final

from lodemap.catalogue import CODE, LANGUAGES, language_of
from lodemap.languages.spelling import spelling_of
from lodemap.mentions.kinds import (
    KEY,
    LIBRARY_VALUE,
    OTHER_LANGUAGE,
    PROSE,
    STRING,
    TEMPLATE,
    UNPARSED,
    UNRESOLVED,
    kind_in_template,
    kind_of_file,
)
from lodemap.resolve.roles import Role
from lodemap.resolve.scopes import bindings_of
from lodemap.resolve.sites import SURE, Link, call_sites, named_by, other_sites, read_sites
from lodemap.resolve.values import ALL_SPACES, External, alternatives
from lodemap.syntax.expressions import IMPORT, MEMBER, NAME, VALUE_NAMES, Expr
from lodemap.syntax.facts import (
    ALIAS,
    CLASS_KINDS,
    FUNCTION_KINDS,
    HIDDEN,
    VARIABLE_KINDS,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import AT, IDENTIFIER, OP, RECEIVER

if TYPE_CHECKING:
    from lodemap.resolve.links import Linker

# The verdicts that are no mention. Every other one is a kind of mention.
DECLARATION: Final = "declaration"
USE: Final = "use"  # a link to the symbol, or a guess
SOMETHING_ELSE: Final = "something else"
EXPLAINED: Final = (DECLARATION, USE, SOMETHING_ELSE)

_MARKS: Final = b"$:@`\"'"
_FIRST_UNSPACED_SCRIPT: Final = "\u2e80"  # from here on are Chinese, Japanese and Korean, which put no space by a name


def whole_words(text: bytes, name: str) -> Iterator[int]:
    """The offsets at which a name stands as a word of its own."""
    spelt = name.encode(errors="replace")
    at = text.find(spelt)
    while at >= 0:
        end = at + len(spelt)
        before = text[max(at - 4, 0) : at].decode(errors="replace")[-1:]
        after = text[end : end + 4].decode(errors="replace")[:1]
        is_escape = before in "nrt" and text[max(at - 2, 0) : at - 1] == b"\\"  # as in "one\nname"
        if (is_escape or not _joins(before, name[0])) and not _joins(after, name[-1]):
            yield at
        at = text.find(spelt, at + 1)


def name_at(text: bytes, at: int, name: str) -> int | None:
    """Where the name itself begins, if a site or definition at this offset spells it out."""
    for start in (at, at + 1) if text[at : at + 1] in _MARKS else (at,):
        if next(whole_words(text[start : start + len(name.encode()) + 4], name), None) == 0:
            return start
    return None


def _joins(neighbour: str, edge: str) -> bool:
    if not ((neighbour.isalnum() or neighbour == "_") and (edge.isalnum() or edge == "_")):
        return False
    return (neighbour >= _FIRST_UNSPACED_SCRIPT) == (edge >= _FIRST_UNSPACED_SCRIPT)


class Sought:
    """The symbols of one name that a question is about."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.definitions: list[Definition] = []
        self.families: set[str] = set()
        self.has_member = False

    def add(self, definitions: list[Definition]) -> None:
        self.definitions += definitions
        self.families.update(LANGUAGES[each.file.language].family for each in definitions)
        self.has_member |= any(
            is_member(each) and each.name == self.name and each.kind != "constructor" for each in definitions
        )

    def add_former(self, family: str, *, is_member: bool) -> None:
        """One that has been deleted or renamed."""
        self.families.add(family)
        self.has_member |= is_member


class Judge:
    """Explains the occurrences of one name, for the symbols that a question is about."""

    def __init__(self, linker: Linker, sought: Sought, uses: Collection[Link]) -> None:
        """`uses` are the links and guesses that are known to lead to the symbols."""
        self._resolver = linker.resolver
        self._by_proof = linker.first_pass()
        self._name, self._families, self._is_member = sought.name, sought.families, sought.has_member
        self._sought = sought
        self._spellings = sorted({self._name, *self._suffixed_names()})
        self._variables: set[int] = set()  # in the file at hand, where the name is known only as a variable
        self._symbols = set(sought.definitions)
        self._has_hidden = any(symbol.flags & HIDDEN for symbol in self._symbols)
        self.further_uses: list[Link] = []  # found here, and not among `uses`
        self._known = {(link.file.path, link.at): USE for link in uses}
        self._known.update(((symbol.file.path, symbol.at), DECLARATION) for symbol in self._symbols)

    def _suffixed_names(self) -> Iterator[str]:
        """What a site may be called that begins with the name, as Ruby's `price=` and `price?` do."""
        for definition in self._sought.definitions:
            rules = self._resolver.rules[LANGUAGES[definition.file.language].family]
            names = (*rules.members.names_at_sites(definition), *rules.frameworks.other_names(definition))
            yield from (name for name in names if name[:-1] == self._name)

    def verdicts(self, path: str, text: bytes) -> dict[int, str]:
        """By offset, in order."""
        # A site or a definition may begin with a mark that is no part of its name, as `$price` and `:price` do.
        starts = {at: (at, at - 1) if text[at - 1] in _MARKS else (at,) for at in whole_words(text, self._name)}
        verdicts = {
            at: self._known.get((path, at)) or self._known.get((path, each[-1]), "") for at, each in starts.items()
        }
        if all(verdicts.values()):
            return verdicts
        if path not in self._resolver.sources.languages:
            return self._by_file(path, text, verdicts, kind_of_file(path, language_of(path)) or UNPARSED)
        file = self._resolver.facts(path)
        # Most files with a known use have only its import left to explain, which needs no look at their other sites.
        imported = self._imports_of_symbol(file, {at for at, verdict in verdicts.items() if not verdict})
        verdicts.update(dict.fromkeys(imported, USE))
        if all(verdicts.values()):
            return verdicts
        places = {start: at for at, each in starts.items() if not verdicts[at] for start in each}
        verdicts.update((places[start], verdict) for start, verdict in self._by_facts(file, places).items())
        self._judge_by_text(file, text, verdicts)
        in_code = [at for at, verdict in verdicts.items() if verdict not in (*EXPLAINED, *PROSE, STRING)]
        verdicts.update((at, SOMETHING_ELSE) for at in in_code if self._begins_another_name(file, text, at))
        if LANGUAGES[file.language].family not in self._families:
            foreign = self._kind_of(path) or OTHER_LANGUAGE
            return {at: foreign if v in (UNRESOLVED, KEY, LIBRARY_VALUE) else v for at, v in verdicts.items()}
        return verdicts

    def _begins_another_name(self, file: FileFacts, text: bytes, at: int) -> bool:
        """As `save` does in Ruby's `save!`. For a field, a framework may make such a method."""
        end = at + len(self._name.encode(errors="replace"))
        longer = self._name + text[end : end + 1].decode(errors="replace")
        return (
            longer != self._name
            and spelling_of(file.language).is_name(longer)
            and text[end + 1 : end + 2] != b"="
            and longer not in self._spellings
            and bool(self._symbols)
            and all(symbol.kind in FUNCTION_KINDS for symbol in self._symbols)
        )

    def _imports_of_symbol(self, file: FileFacts, places: Collection[int]) -> set[int]:
        imports = [site for site in file.imports if site[IDENTIFIER] == self._name and site[AT] in places]
        links = self._by_proof.link([(Role.IMPORT, site, site) for site in imports], file)
        found = {link.at: link for link in links if link.target in self._symbols and link.score >= SURE}
        self.further_uses += found.values()
        return set(found)

    def _kind_of(self, path: str) -> str | None:
        return kind_of_file(path, LANGUAGES[self._resolver.sources.languages[path]])

    def _by_file(self, path: str, text: bytes, places: Collection[int], kind: str) -> dict[int, str]:
        if kind != TEMPLATE:
            return dict.fromkeys(places, kind)
        return {at: kind_in_template(path, text, at, at + len(self._name.encode())) for at in places}

    def _judge_by_text(self, file: FileFacts, text: bytes, verdicts: dict[int, str]) -> None:
        rest = [at for at, verdict in verdicts.items() if not verdict]
        if kind := self._kind_of(file.path):
            verdicts.update(self._by_file(file.path, text, rest, kind))
            return
        variables = [at for at in self._variables if verdicts.get(at) == SOMETHING_ELSE] if self._is_member else []
        if rest or variables:
            from lodemap.mentions.surroundings import Surroundings

            around = Surroundings(file, text, self._sought)
            verdicts.update((at, around.verdict(at) or SOMETHING_ELSE) for at in rest)
            verdicts.update((at, KEY) for at in variables if around.may_be_shorthand(at))

    def _by_facts(self, file: FileFacts, places: Collection[int]) -> dict[int, str]:
        name = self._name
        is_code = LANGUAGES[file.language].purpose == CODE  # elsewhere, only a link to a definition proves anything
        verdicts = {d.at: self._of_namesake(d) for d in file.named(name) if d.at in places and is_code}
        sites = [site for spelling in self._spellings for site in call_sites(file, spelling)]
        sites += read_sites(file, name) + other_sites(file, name)
        bare = {named[AT] for _, named, _ in sites if named[OP] == NAME}
        bare.update(d.at for d in file.named(name) if not is_member(d))
        self._variables = bare
        unexplained = [(role, named, whole) for role, named, whole in sites if named[AT] in places]
        for link in self._by_proof.link(unexplained, file):
            if not is_code and (link.target is None or link.score < SURE):
                continue
            if named_by(link)[OP] != NAME:  # a key has no link at all where its holder is unknown
                self._variables.discard(link.at)
            # One place can be two things, as `{ price }` is. What may be the symbol prevails.
            verdict = self._of_link(link)
            if verdict == USE and verdicts.get(link.at) != USE:
                self.further_uses.append(link)
            is_key_of_another = verdicts.get(link.at) == KEY and link.target and named_by(link)[OP] == MEMBER
            if verdicts.get(link.at, SOMETHING_ELSE) == SOMETHING_ELSE or verdict == USE or is_key_of_another:
                verdicts[link.at] = verdict
        return verdicts

    def _of_namesake(self, definition: Definition) -> str:
        """A literal's key may be meant as a member of the type that the literal is taken for. So may its uses."""
        outer = definition.outer
        is_key = outer is not None and outer.kind == "object" and bool(outer.flags & HIDDEN)
        is_attached = definition.kind in ("property", "method") and not is_member(
            definition
        )  # as in `parse.cache = {}`
        return KEY if (is_key or is_attached) and self._is_member else SOMETHING_ELSE

    def _of_link(self, link: Link) -> str:
        if link.target in self._symbols:
            return USE
        if link.via == "unknown" or (link.target is not None and link.score < SURE):
            return UNRESOLVED
        if link.via == "external":
            return self._of_external(link)
        named = named_by(link)
        meant: Collection[Definition] = [link.target] if link.target else ()
        if link.via == "local" and (self._has_hidden or named[OP] == MEMBER):  # no link leads to a hidden definition
            meant = self._resolver.resolve(named, link.file, ALL_SPACES).definitions
        if not self._symbols.isdisjoint(meant):
            return UNRESOLVED
        return KEY if named[OP] == MEMBER and KEY in map(self._of_namesake, meant) else SOMETHING_ELSE

    def _of_external(self, link: Link) -> str:
        """The resolver takes for a library's whatever it can't find in the project, which is not always proof."""
        file, resolver = link.file, self._resolver
        named = named_by(link)
        if named[OP] not in VALUE_NAMES:
            return SOMETHING_ELSE
        if named[OP] == NAME:  # a global that nothing declares may come from another script, or be imported by a tool
            is_undeclared = not (bindings_of(named, file) or resolver.resolve(named, file, ALL_SPACES).definitions)
            return UNRESOLVED if is_undeclared and not self._is_member else SOMETHING_ELSE
        root = named[RECEIVER]
        while root[OP] == MEMBER:
            root = root[RECEIVER]
        if root[OP] == IMPORT or (root[OP] == NAME and self._is_library_name(root, file)):
            return SOMETHING_ELSE
        # What a library returns may be one of the project's own objects.
        receivers = alternatives(resolver.evaluate(named[RECEIVER], file))
        return LIBRARY_VALUE if any(isinstance(value, External) for value in receivers) else SOMETHING_ELSE

    def _is_library_name(self, named: Expr, file: FileFacts) -> bool:
        if any(kind != ALIAS for kind, *_ in bindings_of(named, file)):
            return False
        return not self._resolver.resolve(named, file, ALL_SPACES).definitions


def parameter_holder(member: Definition) -> Definition | None:
    """The constructor in whose parameters a field is declared, as in `constructor(private store: Store)`."""
    scope = member.file.scope_at(member.at) if member.kind in VARIABLE_KINDS and is_member(member) else None
    is_declared_there = scope is not None and scope.kind in FUNCTION_KINDS and member.at < scope.body
    return scope if is_declared_there else None


def is_member(definition: Definition) -> bool:
    outer = definition.outer
    return definition.receiver is not None or (outer is not None and outer.kind in CLASS_KINDS)
