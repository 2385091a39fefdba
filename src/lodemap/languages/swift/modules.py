"""What a Swift file sees of other files: its own module whole, and the public part of those that it imports.

All files publish their names in one namespace, and `visible` leaves those that a file can mean.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from lodemap.files.tree import folders_above
from lodemap.languages.swift import forms
from lodemap.languages.swift.targets import (
    PACKAGE_MANIFEST,
    XCODE_PROJECT,
    Membership,
    Target,
    conventional_target,
    is_package,
    memberships,
)
from lodemap.resolve.memo import remembered
from lodemap.resolve.overloads import labels_of
from lodemap.resolve.rules import ModuleRules
from lodemap.resolve.sites import bare_keys
from lodemap.resolve.values import TYPES, External, Found, Module, Namespace, Value
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import EXPORTED, FILE_LOCAL, FUNCTION_KINDS, OTHER_SYSTEM, Definition, FileFacts
from lodemap.syntax.fields import IDENTIFIER, WRITTEN_MODULE

# How a file comes to see a definition; more is nearer.
UNSEEN: Final = 0
LEAKED: Final = 1  # it is public in a module that the file does not import. Only members are found that way
IMPORTED: Final = 2
SAME_MODULE: Final = 3

_STANDARD_LIBRARY: Final = "Swift"


def usual_ones(namesakes: Sequence[Definition]) -> Sequence[Definition]:
    """Leaves out what only other builds have, if the same file declares a twin of it for the default build."""
    usual = {(d.file, tuple(labels_of(d))) for d in namesakes if not d.flags & OTHER_SYSTEM}
    return [d for d in namesakes if not d.flags & OTHER_SYSTEM or (d.file, tuple(labels_of(d))) not in usual]


class SwiftModules(ModuleRules):
    def module(self, written: str, scope: Definition) -> Value:
        return Namespace(self.family, written) if self._is_project_module(written) else External(written)

    def module_member(self, module: Module | Namespace, name: str, space: int) -> Found | None:
        """`Module.name`."""
        if not isinstance(module, Namespace) or not module.name:
            return None
        named = [d for d in self._published_by(module.name, name) if self.rules.scopes.space_of(d) & space]
        return Found(tuple(named), "import") if named else self._from_library(name, space)

    def unbound(self, name: str, scope: Definition, space: int) -> Found:
        if not self.resolver.scopes.builtin(self.family, name, space):
            is_imported = name == _STANDARD_LIBRARY or name in self._imports(scope.file)
            if is_imported or any(target.name == name for target in self.targets_of(scope.file.path)):
                return Found((), "import", value=Namespace(self.family, name))
        return self._from_library(name, space)

    def _from_library(self, name: str, space: int) -> Found:
        is_type = space == TYPES or forms.is_type_name(name)
        found = self.resolver.scopes.builtin(self.family, name, space)
        return found or Found((), "external", value=External(name if is_type else ""))

    def imported_files(self, site: Expr, file: FileFacts) -> Sequence[str]:
        module = site[WRITTEN_MODULE]
        if not self._is_project_module(module):
            return ()
        names = [site[IDENTIFIER]] if site[IDENTIFIER] else bare_keys(file)
        used = [d for name in names for d in self.visible(self._published_by(module, name), file)]
        return sorted({definition.file.path for definition in used})

    def _published_by(self, module: str, name: str) -> tuple[Definition, ...]:
        published = self.resolver.namespaces.published(Namespace(self.family, ""), name)
        return tuple([d for d in published if any(target.name == module for target in self.targets_of(d.file.path))])

    def visible(self, candidates: tuple[Definition, ...], file: FileFacts) -> tuple[Definition, ...]:
        """A module's own declaration hides an imported one, though a function hides no overload."""
        seen = [(self.nearness(d, file), d) for d in usual_ones(candidates) if d.file.is_stub == file.is_stub]
        nearest = max([IMPORTED, *[nearness for nearness, _ in seen]])
        return tuple([d for near, d in seen if near == nearest or (near == IMPORTED and d.kind in FUNCTION_KINDS)])

    def nearness(self, definition: Definition, file: FileFacts) -> int:
        home = definition.file
        if home is file:
            return SAME_MODULE
        if home.is_stub:
            return IMPORTED
        if definition.flags & FILE_LOCAL:
            return UNSEEN
        of_public, of_internal = self._nearness_of_file(home.path, file)
        return of_public if definition.flags & EXPORTED else of_internal

    def _nearness_of_file(self, path: str, file: FileFacts) -> tuple[int, int]:
        return self._nearness_of_targets(self.targets_of(path), file)

    @remembered
    def _nearness_of_targets(self, theirs: frozenset[Target], file: FileFacts) -> tuple[int, int]:
        """That of their public definitions, and that of their internal ones."""
        ours = self.targets_of(file.path)
        # A file that no manifest lists is taken to be in any module but a package's, since a package lists all of its.
        may_be_together = not (ours and theirs) and not any(is_package(each.manifest) for each in ours | theirs)
        if ours & theirs or may_be_together:
            return SAME_MODULE, SAME_MODULE
        names = {target.name for target in theirs}
        if not names.isdisjoint(file.postings.get(forms.TESTABLE_IMPORTS, ())):
            return IMPORTED, IMPORTED
        return (LEAKED if names.isdisjoint(self._imports(file)) else IMPORTED), UNSEEN

    @remembered
    def _imports(self, file: FileFacts) -> frozenset[str]:
        """With the modules that its own module and those imports pass on by `@_exported import`."""
        reached = [*{site[WRITTEN_MODULE] for site in file.imports}, *{t.name for t in self.targets_of(file.path)}]
        passed_on = self._passed_on()
        for name in reached:  # grows
            reached += [each for each in passed_on.get(name, ()) if each not in reached]
        return frozenset(reached)

    @remembered
    def _passed_on(self) -> dict[str, set[str]]:
        passed_on: dict[str, set[str]] = {}
        for file in self.resolver.files_with(forms.EXPORTED_IMPORTS, self.family):
            for target in self.targets_of(file.path):
                passed_on.setdefault(target.name, set()).update(file.postings.get(forms.EXPORTED_IMPORTS, ()))
        return passed_on

    @remembered
    def targets_of(self, path: str) -> frozenset[Target]:
        listed, included = self._listed(), dict[Target, bool]()
        package = None
        for place in folders_above(path):
            for each in listed.get(place, ()):  # the entry that is nearest to the file counts
                included.setdefault(each.target, each.is_included)
            manifest = f"{place}/{PACKAGE_MANIFEST}".lstrip("/")
            if package is None and place != path and manifest in self.sources.configs:
                package = manifest
        targets = frozenset([target for target, is_included in included.items() if is_included])
        by_convention = conventional_target(package, path) if package and not included else None
        return frozenset([by_convention]) if by_convention else targets

    @remembered
    def _listed(self) -> dict[str, list[Membership]]:
        listed: dict[str, list[Membership]] = {}
        for manifest in sorted(self.sources.configs):
            if is_package(manifest) or manifest.endswith(XCODE_PROJECT):
                for each in memberships(manifest, self.sources.config_text(manifest) or ""):
                    listed.setdefault(each.path, []).append(each)
        return listed

    @remembered
    def _is_project_module(self, name: str) -> bool:
        return any(each.target.name == name for entries in self._listed().values() for each in entries)
