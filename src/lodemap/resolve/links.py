"""Links sites to definitions: all those of a file, or all those that name one definition."""

from typing import TYPE_CHECKING, NamedTuple

from lodemap.resolve.classes import own_members
from lodemap.resolve.guesses import SecondPass
from lodemap.resolve.joining import key_targets
from lodemap.resolve.monikers import is_local_field
from lodemap.resolve.references import SiteFinder
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.roles import CALLING_ROLES, Role
from lodemap.resolve.sites import SURE, Link, Site, all_sites, call_sites, other_sites, read_sites
from lodemap.resolve.targets import Target, Targets, via_of
from lodemap.resolve.values import ALL_SPACES, TYPES, VALUES
from lodemap.syntax.expressions import FILLED, KEY, MEMBER, Expr
from lodemap.syntax.facts import FUNCTION_KINDS, Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, OP, RECEIVER
from lodemap.syntax.joins import is_key_use

if TYPE_CHECKING:
    from lodemap.resolve.compiled import Ruling

__all__ = ["SURE", "Link", "Linker", "References"]

_SPACES = {Role.READ: VALUES, Role.WRITE: VALUES, Role.TYPE: TYPES, Role.INHERIT: TYPES, Role.IMPORT: ALL_SPACES}


class References(NamedTuple):
    links: list[Link]
    guesses: list[Link]
    unresolved: list[Link]  # sites of its name that could not be bound at all


class Linker:
    """A site has one link for each target, or one without a target. A key that nothing provides has none."""

    def __init__(self, resolver: Resolver, infers: bool = True, shows_local_fields: bool = False) -> None:
        self.infers = infers
        self.resolver = resolver
        self.targets = Targets(resolver, shows_local_fields)
        self.site_finder = SiteFinder(resolver, self.targets)
        self.second_pass = SecondPass(resolver, self.site_finder)
        # The overloads of a name are asked about in turn, and share their sites.
        self._linked_name = ""
        self._linked: dict[tuple[FileFacts, str, frozenset[Definition], bool], list[Link]] = {}

    def first_pass(self) -> "Linker":
        """A linker that leaves unknown whatever proof can't bind."""
        return Linker(self.resolver, infers=False)

    def calls(self, file: FileFacts) -> list[Link]:
        """The links of a file's calls and constructions, without the keys that run something."""
        callees = self.resolver.rules[file.language].callees
        sites = call_sites(file) + (read_sites(file) if callees.reads_can_call else [])
        links = self.link([site for site in sites if not is_key_use(site[1])] if file.postings else sites, file)
        is_only_calls = not (callees.reads_can_call or callees.has_implied_calls)
        return links if is_only_calls else [link for link in links if link.role in CALLING_ROLES]

    def links(self, file: FileFacts) -> list[Link]:
        return self.link(all_sites(file), file)

    def within(self, definition: Definition) -> list[Link]:
        """The links of the sites inside a definition, in order of position."""
        file, start, end = definition.file, definition.start, definition.end
        everywhere = all_sites(file)
        sites = [(role, named, whole) for role, named, whole in everywhere if start <= named[AT] < end]
        return sorted(self.link(sites, file), key=lambda link: link.at)

    def link(self, sites: list[Site], file: FileFacts) -> list[Link]:
        links = []
        rules = self.resolver.rules[file.language]
        reads_can_call = rules.callees.reads_can_call
        compiled = self.resolver.compiled
        rulings = compiled and compiled.rulings(file, [named[AT] for _, named, _ in sites])
        for role, named, whole in sites:
            try:
                targets = self.bind(role, named, whole, file, rulings.get(named[AT]) if rulings else None)
            except RecursionError:  # a type that grows without end costs only the sites that need it
                targets = [(None, 0.0, "unknown")]
            for target, score, via in targets:
                is_read = reads_can_call and role == Role.READ and not is_key_use(named)  # a key says if it runs
                calls = is_read and target is not None and target.kind in FUNCTION_KINDS
                fields = (file, named[AT], named[IDENTIFIER], Role.CALL if calls else role, target, score, via, whole)
                links.append(tuple.__new__(Link, fields))  # several times as quick as `Link(*fields)`
        if (ceiling := rules.modules.import_score) < 1:
            links = [k._replace(score=min(k.score, ceiling)) if k.via == "import" else k for k in links]
        if rules.callees.has_implied_calls:
            roles = [
                rules.callees.actual_role(k.role, k.site, k.target) if k.role in CALLING_ROLES else k.role
                for k in links
            ]
            return [k if r == k.role else k._replace(role=r) for k, r in zip(links, roles, strict=True) if r]
        return links

    def bind(self, role: str, named: Expr, whole: Expr, file: FileFacts, ruling: "Ruling | None") -> list[Target]:
        if named[OP] == MEMBER and named[RECEIVER][OP] == KEY:
            return key_targets(self.resolver, named[RECEIVER], file, self.infers)
        if named[OP] == MEMBER and named[RECEIVER][OP] == FILLED:  # to a compiler, a key declares itself
            return self.targets.of_filling(named, file)
        if ruling and ruling.definitions and (compiled := self.resolver.compiled):
            return compiled.targets(ruling, role, named, None if whole is named else whole, file)
        if whole is not named:
            targets = self.targets.of_call(whole, named, file)
        elif role == Role.READ and self.resolver.rules[file.language].callees.reads_can_call:
            targets = self.targets.of_read_call(named, file)
        else:
            targets = self.targets.of_use(named, file, _SPACES[role])
        if ruling:
            return ruling.narrow(targets, file)
        if via_of(targets) == "unknown" and self.infers and role != Role.IMPORT:
            return self.second_pass.targets(named, None if whole is named else whole, file) or targets
        return targets

    def references(self, definition: Definition, calls_only: bool = False) -> References:
        """The sites that name a definition, in order of path and position."""
        if is_local_field(definition) and not self.targets.shows_local_fields:
            return Linker(self.resolver, infers=False, shows_local_fields=True).references(definition, calls_only)
        wanted = self.site_finder.same_symbol(definition)
        is_constructor = definition.kind == "constructor"
        result = References([], [], [])
        namesakes = own_members(definition.outer, definition.name) if definition.outer else []
        overloads = frozenset([*wanted, *namesakes])
        if self._linked_name != definition.name or len(namesakes) < 2:
            self._linked_name, self._linked = definition.name, {}
        for file, name in self.site_finder.files_and_names(wanted, self.infers):
            key = (file, name, overloads, calls_only)
            if key not in self._linked:
                self._linked[key] = self._named(*key)
            for link in self._linked[key]:
                if link.target in wanted:
                    if not is_constructor or link.role in CALLING_ROLES or link.target.kind == "constructor":
                        (result.links if link.score >= SURE else result.guesses).append(link)
                elif link.via == "unknown" and name == definition.name:
                    result.unresolved.append(link)
        for links in result:
            links[:] = sorted(
                {(link.file.path, link.at): link for link in links}.values(), key=lambda k: (k.file.path, k.at)
            )
        return result

    def _named(self, file: FileFacts, name: str, wanted: frozenset[Definition], calls_only: bool) -> list[Link]:
        """The links of a file's sites of one name, without calls that can't mean any of the wanted."""
        rules = self.resolver.rules[file.language]
        sites = [
            (role, named, call)
            for role, named, call in call_sites(file, name)
            if rules.callees.may_call(call, wanted, file)
        ]
        if not calls_only or rules.callees.reads_can_call:
            sites += read_sites(file, name) + other_sites(file, name)
        return [link for link in self.link(sites, file) if not calls_only or link.role in CALLING_ROLES]

    def imported_files(self, file: FileFacts) -> dict[str, int]:
        """The project files that a file imports, each with the position of its first import."""
        resolver = self.resolver
        imported: dict[str, int] = {}
        for site in file.imports:
            for path in resolver.rules[file.language].modules.imported_files(site, file):
                if path != file.path and path in resolver.sources.languages:
                    imported.setdefault(path, site[AT])
        return imported
