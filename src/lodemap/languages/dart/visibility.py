"""What a Dart file sees of other files.

A library is a file with its parts. It sees its own names and those that it imports. Its importers get its own public
names and those that it exports, but not those that it imports.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from posixpath import basename
from typing import TYPE_CHECKING, Final, NamedTuple, cast

from lodemap.languages.dart.forms import DIRECTIVES, EXPORTS, HAS_PART, HAS_PART_KEY, IMPORTS, IS_PART_OF
from lodemap.languages.dart.packages import Packages
from lodemap.resolve.memo import remembered
from lodemap.resolve.rules import ModuleRules
from lodemap.resolve.values import (
    EXTERNAL,
    FOUND_EXTERNAL,
    VALUES,
    Derived,
    External,
    Found,
    Module,
    Namespace,
    Value,
)
from lodemap.syntax.facts import FUNCTION_KINDS, GETTER, PRIVATE, Definition, FileFacts
from lodemap.syntax.fields import FORM, OPERANDS, WRITTEN_MODULE
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.languages.dart.installed import FamilyPackages
    from lodemap.resolve.resolver import Resolver

_CORE: Final = "<dart>/core.dart"
_OUTSIDE: Final = ""  # stands for the path of any library that is not the project's
_MOST_ROUTES: Final = 50  # to one file; past that, `show` and `hide` are ignored for it


class Route(NamedTuple):
    """One way in which a file's names arrive."""

    shown: frozenset[str] | None = None  # None for all names
    hidden: frozenset[str] = frozenset()
    is_default: bool = True  # false behind `if (dart.library.io)`

    def lets_through(self, name: str) -> bool:
        return name not in self.hidden and (self.shown is None or name in self.shown)

    def then(self, other: "Route") -> "Route":
        shown = other.shown if self.shown is None else self.shown if other.shown is None else self.shown & other.shown
        return Route(shown, self.hidden | other.hidden, self.is_default and other.is_default)


Routes = dict[str, list[Route]]  # by the path of the file whose names arrive


class ExternalClass(External):
    """A library's class itself, whose members are static, as opposed to an instance of it."""


class Prefix(Derived):
    """The `p` of `import '...' as p`. Its `detail` is the library's file and that name."""

    def member(self, resolver: "Resolver", name: str, space: int) -> Found | None:
        library, prefix = self.detail
        modules = resolver.rules[library.language].modules
        assert isinstance(modules, DartModules)
        return modules.behind_prefix(library, prefix, name, space)


class DartModules(ModuleRules):
    @cached_property
    def _packages(self) -> Packages:
        return Packages(self.sources, self.memo)

    def _path_of(self, uri: str, importer: FileFacts) -> str | None:
        own = None if importer.is_library else self._packages.path_of(uri, importer.path)
        if own or not self.resolver.sees_libraries:
            return own
        return cast("FamilyPackages", self.rules.packages).path_of(uri, importer.path)

    def module(self, written: str, scope: Definition) -> Value:
        path = self._path_of(written, scope.file)
        return EXTERNAL if path is None else Module(self.resolver.facts(path).definitions[0])

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        assert isinstance(module, Module)
        return self._among(self._exported(module.scope.file.path), name, space)

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        file = scope.file
        if file.is_stub:
            return super().unbound(name, scope, space)
        library = self._library_of(file)
        for unit in self._units(library):
            if unit is not file and (found := self.resolver.scopes.declared(unit.definitions[0], name, space)):
                return found
        if name in self._prefixes(library):
            return Found((), "local", value=Prefix((), (library, name)))
        return self._imported_name(library, "", name, space) or self._from_outside(library, name, space)

    def behind_prefix(self, library: FileFacts, prefix: str, name: str, space: int) -> Found | None:
        found = self._imported_name(library, prefix, name, space)
        may_be_outside = not found and (name == "loadLibrary" or _OUTSIDE in self._imported(library, prefix))
        return self._from_outside(library, name, space) if may_be_outside else found

    def is_in_library_of(self, definition: Definition, file: FileFacts) -> bool:
        return definition.file is file or self._library_of(definition.file) is self._library_of(file)

    def sees(self, extension: Definition, file: FileFacts) -> bool:
        """An extension applies even if it is imported with a prefix."""
        if extension.file.is_stub:
            return extension.file.path in self._stubs()
        if self.is_in_library_of(extension, file):
            return True
        library = self._library_of(file)
        tables = (self._imported(library, prefix) for prefix in ("", *self._prefixes(library)))
        routes = (route for table in tables for route in table.get(extension.file.path, ()))
        return not extension.flags & PRIVATE and any(route.lets_through(extension.name) for route in routes)

    def _stubs(self) -> list[str]:
        return [_CORE, *dict.fromkeys(self.rules.frameworks.stubs.values())]

    @remembered
    def _in_stubs(self, name: str, space: int) -> list[Found]:
        scopes = [self.resolver.facts(path).definitions[0] for path in self._stubs()]
        return [found for scope in scopes if (found := self.resolver.scopes.declared(scope, name, space))]

    def _from_outside(self, library: FileFacts, name: str, space: int) -> Found:
        """Where two packages have a name, as with `Consumer`, the one that the library imports is meant."""
        meanings = self._in_stubs(name, space)
        if len(meanings) > 1:
            stubs = self.rules.frameworks.stubs
            imported = {stubs.get(site[WRITTEN_MODULE].partition("/")[0]) for site in library.imports}
            meanings = [found for found in meanings if found.definitions[0].file.path in imported] or meanings
        if meanings:
            return meanings[0]
        if not name.lstrip("_$")[:1].isupper():
            return FOUND_EXTERNAL
        return Found((), "external", value=ExternalClass(name) if space == VALUES else External(name))

    def _imported_name(self, library: FileFacts, prefix: str, name: str, space: int) -> Found | None:
        """Most names come straight from an imported file, and then no other import needs to be read."""
        if not (self.sources.files_with(DEFINES + name) or self.resolver.sees_libraries):
            return None
        direct = self._among(self._imported_directly(library, prefix), name, space)
        return direct or self._among(self._imported(library, prefix), name, space)

    def _among(self, routes: Routes, name: str, space: int) -> Found | None:
        if name.startswith("_"):
            return None
        by_default: list[Definition] = []
        by_condition: list[Definition] = []
        for path in self._declaring(routes, name):
            if open_routes := [route for route in routes.get(path, ()) if route.lets_through(name)]:
                found = self.resolver.scopes.declared(self.resolver.facts(path).definitions[0], name, space)
                is_default = any(route.is_default for route in open_routes)
                (by_default if is_default else by_condition).extend(found.definitions if found else ())
        # Dart's own tools take the default. A function for another platform is kept as a rival, so it has callers.
        rivals = [d for d in by_condition if d.kind in FUNCTION_KINDS and not d.flags & GETTER]
        definitions = by_default + rivals if by_default else by_condition
        return Found(tuple(definitions), "import") if definitions else None

    def _declaring(self, routes: Routes, name: str) -> Iterable[str]:
        """No store key lists a library's files, so each that a route leads to may have the name."""
        listed = self.sources.files_with(DEFINES + name)
        if not self.resolver.sees_libraries:
            return listed
        return [*listed, *(path for path in routes if path != _OUTSIDE and path not in self.sources.languages)]

    def _directives(self, files: Iterable[FileFacts], form: str) -> Iterator[tuple[str, str, Route]]:
        """The path that each URI leads to, with the directive's prefix and what it lets through."""
        for file in files:
            for directive in file.definitions[DIRECTIVES].wildcards:
                uris, prefix, shown, hidden = directive[OPERANDS]
                for place, uri in enumerate(uris if directive[FORM] == form else ()):
                    route = Route(None if shown is None else frozenset(shown), frozenset(hidden), place == 0)
                    yield self._path_of(uri, file) or _OUTSIDE, prefix, route

    def _files_named(self, file: FileFacts, form: str) -> list[FileFacts]:
        return [self.resolver.facts(path) for path, _, _ in self._directives([file], form) if path != _OUTSIDE]

    @remembered
    def _library_of(self, file: FileFacts) -> FileFacts:
        if not any(directive[FORM] == IS_PART_OF for directive in file.definitions[DIRECTIVES].wildcards):
            return file
        claiming = self.resolver.files_with(HAS_PART_KEY + basename(file.path), self.family)
        owners = self._files_named(file, IS_PART_OF) or [each for each in claiming if file in self._units(each)]
        return owners[0] if owners else file

    @remembered
    def _units(self, library: FileFacts) -> list[FileFacts]:
        return [library, *self._files_named(library, HAS_PART)]

    @remembered
    def _prefixes(self, library: FileFacts) -> list[str]:
        directives = (each for unit in self._units(library) for each in unit.definitions[DIRECTIVES].wildcards)
        return [prefix for _, prefix, _, _ in (directive[OPERANDS] for directive in directives) if prefix]

    @remembered
    def _imported_directly(self, library: FileFacts, prefix: str) -> Routes:
        routes: Routes = {}
        for path, written_prefix, route in self._directives(self._units(library), IMPORTS):
            if written_prefix == prefix:
                routes.setdefault(path, []).append(route)
        return routes

    @remembered
    def _imported(self, library: FileFacts, prefix: str) -> Routes:
        routes: Routes = {}
        for imported, firsts in self._imported_directly(library, prefix).items():
            for path, onward in self._exported(imported).items():
                routes.setdefault(path, []).extend(first.then(route) for first in firsts for route in onward)
        return routes

    @remembered
    def _exported(self, path: str) -> Routes:
        """The files whose names a library's importers get. Exports may form cycles."""
        routes: Routes = {}
        pending = [(path, Route())]
        for path, route in pending:  # grows
            known = routes.setdefault(path, [])
            route = Route() if len(known) >= _MOST_ROUTES else route
            if route in known:
                continue
            known.append(route)
            if path != _OUTSIDE:
                file = self.resolver.facts(path)
                for form in (HAS_PART, EXPORTS):
                    pending += [(onward, route.then(step)) for onward, _, step in self._directives([file], form)]
        return routes
