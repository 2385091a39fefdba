"""Finds the uses of a library's symbol without its declaration, from how the project's own code spells them."""

from __future__ import annotations

from typing import Final

from lodemap.resolve.links import Linker
from lodemap.resolve.sites import BY_NAME, Link, all_sites, named_by
from lodemap.resolve.symbols import split_name
from lodemap.resolve.targets import RIVAL
from lodemap.resolve.values import ALL_SPACES, Class, Instance, Super, alternatives, type_name
from lodemap.syntax import expressions as x
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import DEFINITION, FUNCTION_KINDS, VARIABLE_KINDS, Definition, FileFacts
from lodemap.syntax.fields import (
    AT,
    BINDING_KIND,
    BINDING_START,
    CALLEE,
    DEFINITION_INDEX,
    IDENTIFIER,
    ITEMS,
    OP,
    OPERAND,
    PARAMETER_TYPE,
    PAYLOAD,
    POSITION,
    PROTOCOL_OPERAND,
    RECEIVER,
    SCOPE,
    WRITTEN_MODULE,
)
from lodemap.syntax.keys import DEFAULT_EXPORT, RENAMES, renamings

_MOST_STEPS: Final = 12  # from a site back to the import that it starts from
_MEMBERS: Final = (x.MEMBER, x.TYPE_MEMBER)


def stand_in(symbol: str) -> Definition:
    """A definition without a place, for an answer to be about."""
    file = FileFacts("", "")
    file.is_ours = False
    module = Definition(file, 0, "", "module", -1, 0, 0, 0, 0, 0)
    file.whole.definitions.extend([module, Definition(file, 1, symbol, "external", 0, 0, 0, 0, 0, 0)])
    return file.definitions[1]


class UsesByName:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self.resolver = linker.resolver

    def links(self, symbol: str) -> list[Link]:
        """The sites that leave the project and may mean the symbol, each with a score and without a target."""
        *qualifiers, name = split_name(symbol) or [""]
        sources = self.resolver.sources
        renaming = [self.resolver.facts(path) for path in sources.files_with(RENAMES + name)]
        aliases = {new for file in renaming for new, old in renamings(file) if old[IDENTIFIER] == name}
        found = []
        for word in sorted({name, *aliases}):
            for file in map(self.resolver.facts, filter(sources.languages.__contains__, sources.files_with(word))):
                sites = all_sites(file, word)
                for link in self.linker.link(sites, file):
                    if link.via in ("external", "unknown") and (score := self._score(link, qualifiers, name)):
                        found.append(link._replace(score=score, via="guess" if score == RIVAL else "name"))
        return found

    def _score(self, link: Link, qualifiers: list[str], name: str) -> float:
        file, site = link.file, named_by(link)
        *before, last = self._spelling(site, file, 0) or [""]
        if last != name:
            return 0
        is_member = site[OP] in _MEMBERS
        if link.via == "unknown":
            return RIVAL if is_member and (not qualifiers or qualifiers[-1][:1].isupper()) else 0
        if not is_member and not before:
            return self._score_of_bare_name(site, file, qualifiers)
        classes = self._class_names(site[RECEIVER], file) if is_member else []
        if not qualifiers or _in_order(qualifiers, before) or qualifiers[-1] in (*before[-1:], *classes):
            return BY_NAME
        # What some function returns may be of the class, but another class or module is not it.
        return RIVAL if is_member and qualifiers[-1][:1].isupper() and not "".join(before[-1:])[:1].isupper() else 0

    def _score_of_bare_name(self, site: Expr, file: FileFacts, qualifiers: list[str]) -> float:
        """A name that nothing binds may come from a wildcard, or be inherited. Else it is built in or a mistake."""
        scopes = list(file.definitions[site[SCOPE]].outwards())
        origins = [self._spelling(each, file, 0) for scope in scopes for each in scope.wildcards]
        is_inherited = self.resolver.rules[file.language].scopes.implicit_receiver
        classes = self._class_names((x.SELF, site[SCOPE]), file) if is_inherited else []
        if not qualifiers:
            return BY_NAME if origins or is_inherited else 0
        if qualifiers[-1] in classes or any(origin[-len(qualifiers) :] == qualifiers for origin in origins):
            return BY_NAME
        return RIVAL if is_inherited else 0

    def _class_names(self, receiver: Expr, file: FileFacts) -> list[str]:
        """Of a receiver's class and its ancestors, as far as the project's code names them."""
        names: list[str] = []
        for value in alternatives(self.resolver.evaluate(receiver, file)):
            own = value.instance if isinstance(value, Class | Super) else value
            names += map(
                type_name, self.resolver.classes.ancestors(own.definition) if isinstance(own, Instance) else [own]
            )
        return names

    def _spelling(self, expr: Expr | None, file: FileFacts, steps: int) -> list[str]:
        """The names that lead to a value from its import: `httpx.Client.get` for `get` on what `Client()` made."""
        if expr is None or steps > _MOST_STEPS:
            return []
        steps += 1
        match expr[OP]:
            case x.IMPORT:
                name = [expr[IDENTIFIER]] * (expr[IDENTIFIER] not in ("", DEFAULT_EXPORT))
                return self._of_declared(expr, file, steps) or [*split_name(expr[WRITTEN_MODULE]), *name]
            case x.NAME | x.TYPE_NAME:
                return self._of_name(expr, file, steps)
            case x.MEMBER | x.TYPE_MEMBER:
                declared = self._of_declared(expr, file, steps)
                return declared or [*self._spelling(expr[RECEIVER], file, steps), expr[IDENTIFIER]]
            case x.CALL | x.NEW:
                return self._spelling(expr[CALLEE], file, steps)
            case x.INSTANCE | x.GENERIC:
                return self._spelling(expr[OPERAND], file, steps)
            case x.PROTOCOL:
                return self._spelling(expr[PROTOCOL_OPERAND], file, steps)
            case x.UNION:
                return next(filter(None, (self._spelling(each, file, steps) for each in expr[ITEMS])), [])
            case x.PARAMETER:
                parameter = file.definitions[expr[DEFINITION_INDEX]].parameters[expr[POSITION]]
                return self._spelling(parameter[PARAMETER_TYPE], file, steps)
        return []

    def _of_name(self, named: Expr, file: FileFacts, steps: int) -> list[str]:
        name = named[IDENTIFIER]
        for scope in file.definitions[named[SCOPE]].outwards():
            bindings = [each for each in (scope.names or {}).get(name, ()) if each[BINDING_START] <= named[AT]]
            if bindings and bindings[-1][BINDING_KIND] != DEFINITION:
                return self._spelling(bindings[-1][PAYLOAD], file, steps)
            if bindings:
                break
        return self._of_declared(named, file, steps) or [name]

    def _of_declared(self, named: Expr, file: FileFacts, steps: int) -> list[str]:
        """Through the project's variable or function that an expression names."""
        definitions = self.resolver.resolve(named, file, ALL_SPACES).definitions
        held: Definition | None = definitions[0] if definitions and definitions[0].file.is_ours else None
        if held is None or held.kind not in VARIABLE_KINDS | FUNCTION_KINDS:
            return []
        return self._spelling(held.type or held.value, held.file, steps)


def _in_order(wanted: list[str], words: list[str]) -> bool:
    remaining = iter(words)
    return (words[-1:] == wanted[-1:] and all(word in remaining for word in wanted)) or (
        not wanted[-1][:1].isupper() and words[: len(wanted)] == wanted and not words[-1][:1].isupper()
    )
