"""Lets the questions about a symbol answer for one of an installed library."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

from lodemap.libraries.by_name import UsesByName
from lodemap.libraries.hierarchy import LibraryHierarchy
from lodemap.libraries.linking import LibraryLinker
from lodemap.libraries.symbols import LibrarySymbols, library_file, package_of
from lodemap.operations.session import Session
from lodemap.operations.symbols import NotInstalled
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.links import Linker
from lodemap.resolve.monikers import qualified_name
from lodemap.resolve.resolver import Resolver
from lodemap.resolve.sites import SURE
from lodemap.resolve.symbols import split_member
from lodemap.syntax.facts import Definition, FileFacts


class SessionWithLibraries(Session):
    """The same question about the same snapshot, with links that also lead into libraries."""

    def __init__(self, session: Session) -> None:
        _ = session.snapshot
        self.__dict__.update(session.__dict__)
        self._own = session

    @property
    def linker(self) -> LibraryLinker:
        return self.memo(LibraryLinker, lambda: LibraryLinker(self._own.linker))

    @property
    def resolver(self) -> Resolver:
        return self.linker.resolver

    def linker_of(self, resolver: Resolver) -> Linker:
        return LibraryLinker(self._own.linker_of(resolver))

    @property
    def hierarchy(self) -> Hierarchy:
        return self.memo(LibraryHierarchy, lambda: LibraryHierarchy(self.resolver))

    def symbols(self, text: str) -> list[list[Definition]]:
        return LibrarySymbols(self.linker, self.snapshot).find(text.strip())

    def passed_on_by(self, module: Definition) -> list[Definition]:
        return LibrarySymbols(self.linker, self.snapshot).passed_on_by(module)

    def files_at(self, path: str) -> list[FileFacts]:
        return [*filter(None, [library_file(self.resolver, path)])]

    def refuse_if_only_used(self, symbol: str) -> None:
        """Raises `NotInstalled` if the project uses a symbol from outside whose declaration can't be found."""
        uses = UsesByName(self._own.linker)
        links = uses.links(symbol.strip())
        owner = split_member(symbol.strip())[0]
        evidence = chain(links, uses.links(owner) if links and owner else ())
        if any(link.score >= SURE for link in evidence):
            why = "no installed source declares it" if self.snapshot.libraries.is_read else "`libraries` is turned off"
            raise NotInstalled(f"{symbol} is from outside the project, and {why}. `refs` lists its uses.", links)

    def overridden(self, member: Definition) -> list[str]:
        bases = [base for base in self.hierarchy.overridden(member) if base.file.is_library]
        return [f"{qualified_name(base)} of {package_of(self.resolver, base.file)}" for base in bases]

    def origins(self, files: Iterable[FileFacts]) -> list[str]:
        """A note that names the packages of these files."""
        packages = dict.fromkeys(package_of(self.resolver, file) for file in dict.fromkeys(files) if file.is_library)
        return [f"Installed: {', '.join(packages)}."] * bool(packages)
