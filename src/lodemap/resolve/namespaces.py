"""Finds the members of modules and of the namespaces that several files share."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from posixpath import dirname
from typing import TYPE_CHECKING, Final

from lodemap.resolve.barrels import Barrel, exports_of
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import (
    ALL_SPACES,
    FOUND_EXTERNAL,
    FOUND_UNKNOWN,
    TYPES,
    UNKNOWN,
    External,
    Found,
    Module,
    Namespace,
    Value,
    join,
)
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import (
    BODILESS,
    CLASS_KINDS,
    DEFINITION,
    FILE_LOCAL,
    FUNCTION_KINDS,
    PARTIAL,
    Definition,
    FileFacts,
)
from lodemap.syntax.fields import BINDING_KIND, PAYLOAD
from lodemap.syntax.keys import NESTS, OPENS, PUBLISHES

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

_FEW: Final = 16  # wildcards or parts of a class, which are quicker to go through than to index
_OTHER_SPACE: Final = Found((), "missing", value=UNKNOWN)


class Namespaces:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo

    def imported(self, site: Expr, file: FileFacts, space: int) -> Found:
        _, name, _, written, scope = site
        module = self.module(written, file.definitions[scope])
        if not name:
            return self._as_whole_module(module, space)
        members = self.resolver.members
        if found := members.lookup(module, name, space, file):
            return found if found is not FOUND_EXTERNAL else Found((), "external", value=External(name))
        return _OTHER_SPACE if members.lookup(module, name, ALL_SPACES, file) else FOUND_UNKNOWN

    def module(self, written: str, scope: Definition) -> Value:
        rules = self.resolver.rules[scope.file.language]
        return self.memo.get(("module", written, scope), UNKNOWN, rules.modules.module, written, scope)

    def _as_whole_module(self, module: Value, space: int) -> Found:
        if isinstance(module, External):
            return Found((), "external", value=module)
        if not isinstance(module, Module):
            return Found((), "import", value=module)
        # A module may stand for one of its values, which it then exports under the empty name.
        stands_for = self.resolver.scopes.declared(exports_of(module.scope), "", space)
        if stands_for is None:
            return Found((module.scope,), "import", value=module)
        return Found(stands_for.definitions, "import", value=join((self.resolver.value_of(stands_for), module)))

    def member(self, module: Module | Namespace, name: str, space: int, file: FileFacts | None) -> Found | None:
        if isinstance(module, Module):
            return self.memo.get(
                ("member", module.scope, name, space), None, self._module_member, module, (name, space)
            )
        key = ("member", module.family, module.name, module.folder, name, space, file)
        return self.memo.get(key, None, self._namespace_member, module, (name, space, file))

    def _namespace_member(self, namespace: Namespace, wanted: tuple[str, int, FileFacts | None]) -> Found | None:
        name, space, file = wanted
        if definitions := self._visible_definitions(namespace, name, space, file):
            return Found(definitions, "import")
        rules = self.resolver.rules[namespace.family]
        return self._inner(namespace, name) or rules.modules.module_member(namespace, name, space)

    def _module_member(self, module: Module, wanted: tuple[str, int]) -> Found | None:
        name, space = wanted
        scope = exports_of(module.scope)
        found = self.resolver.scopes.declared(scope, name, space) or self.through_wildcards(name, scope, space)
        if found is None or found is FOUND_UNKNOWN:
            found = self.resolver.rules[scope.file.language].modules.module_member(module, name, space) or found
        if found is None or found.via != "scope":
            return found
        return Found(found.definitions, "import", found.receiver, found.value)

    def through_wildcards(self, name: str, scope: Definition, space: int) -> Found | None:
        if not scope.wildcards:
            return None
        return self.memo.get(("*", scope, name, space), None, self._wildcards, scope, (name, space))

    def _wildcards(self, scope: Definition, wanted: tuple[str, int]) -> Found | None:
        name, space = wanted
        resolver, file = self.resolver, scope.file
        rules = resolver.rules[file.language]
        first: Found | None = None
        weakest_first = sorted(
            self._wildcards_for(scope, name), key=lambda site: rules.modules.is_import_built(site, file)
        )
        for wildcard in reversed(weakest_first):
            origin = self.origin(wildcard, file)
            if first is None and (from_library := rules.modules.library_import(origin, name, space, scope)):
                return from_library
            if isinstance(origin, Namespace) and not rules.modules.passes_wildcard(origin, name):
                continue  # for a namespace, that is quicker to tell than what the name means there
            found = resolver.members.lookup(origin, name, space, file)
            if found is None or found.via in ("external", "unknown") or not rules.modules.passes_wildcard(origin, name):
                continue
            if first is None:
                first = Found(found.definitions, "import", found.receiver, found.value)
            elif first.value is None and any(d.kind in FUNCTION_KINDS for d in first.definitions + found.definitions):
                first = Found(tuple(dict.fromkeys(first.definitions + found.definitions)), "import", first.receiver)
            if not rules.callees.overloads:
                break
        return first

    def origin(self, wildcard: Expr, file: FileFacts) -> Value:
        return self.memo.get(("origin", id(wildcard)), UNKNOWN, self.resolver.evaluate, wildcard, file)

    def _wildcards_for(self, scope: Definition, name: str) -> Sequence[Expr]:
        if len(scope.wildcards) <= _FEW:
            return scope.wildcards
        barrel: Barrel | None = self.memo.get(("barrel", scope), None, Barrel, self.resolver, scope)
        return barrel.wildcards_for(name) if barrel else scope.wildcards

    def around(self, scope: Definition) -> Namespace:
        """The shared namespace that a scope is a part of."""
        rules = self.resolver.rules[scope.file.language]
        return Namespace(
            rules.family, scope.shared or "", dirname(scope.file.path) if rules.modules.namespace_is_folder else None
        )

    def shared(self, name: str, scope: Definition, space: int) -> Found | None:
        """What a name means in the namespace that a scope is a part of, as its file sees it."""
        return self.memo.get(("shared", scope, name, space), None, self._shared, scope, (name, space))

    def _shared(self, scope: Definition, wanted: tuple[str, int]) -> Found | None:
        name, space = wanted
        own = self.resolver.scopes.declared(scope, name, space)
        rules = self.resolver.rules[scope.file.language]
        is_file_local = own and any(d.flags & FILE_LOCAL and not d.flags & BODILESS for d in own.definitions)
        if own and is_file_local and (visible := rules.modules.visible(own.definitions, scope.file)):
            return Found(visible, own.via)
        namespace = self.around(scope)
        if definitions := self._visible_definitions(namespace, name, space, scope.file):
            return Found(definitions, "scope")
        if own is not None and own.definitions and not rules.modules.visible(own.definitions, scope.file):
            return FOUND_EXTERNAL
        return own or self._inner(namespace, name)

    def _inner(self, namespace: Namespace, name: str) -> Found | None:
        inner = f"{namespace.name}.{name}" if namespace.name else name
        if namespace.folder is None and self._may_hold(namespace, name) and self.exists(namespace.family, inner):
            return Found((), "import", value=Namespace(namespace.family, inner))
        return None

    def _may_hold(self, namespace: Namespace, name: str) -> bool:
        """A name is sought in each namespace that a file imports, and one key rules out most names for all of them."""
        if not namespace.name or self.resolver.sees_libraries:
            return True
        return bool(self.resolver.sources.files_with(NESTS + name)) or "." in name

    def exists(self, family: str, name: str) -> bool:
        return self.memo.get(("exists", family, name), False, self._exists, family, name)

    def _exists(self, family: str, name: str) -> bool:
        resolver = self.resolver
        if resolver.sees_libraries and resolver.rules[family].packages.opens(name):
            return True
        for path in resolver.sources.files_with(OPENS + name):
            file = resolver.facts(path)
            if resolver.rules[file.language].family == family and file.select(_namespaces_opened, name):
                return True
        return False

    def find(self, family: str, dotted: str) -> Value:
        """The namespace, class or other member that a fully qualified name denotes; else an External."""
        return self.memo.get(("find", family, dotted), UNKNOWN, self._find, family, dotted)

    def _find(self, family: str, dotted: str) -> Value:
        members = self.resolver.members
        value: Value = Namespace(family, "")
        for part in dotted.split(".") if dotted else ():
            found = members.lookup(value, part, TYPES) or members.lookup(value, part, ALL_SPACES)
            if found is None:
                return External(dotted.rpartition(".")[2])
            value = self.resolver.value_of(found)
        return value

    def published(self, namespace: Namespace, name: str) -> tuple[Definition, ...]:
        """Every declaration of a name in a shared namespace, in the order of their paths."""
        if not self._may_hold(namespace, name):
            return ()
        return self._published(namespace.family, namespace.name, namespace.folder, name)

    @remembered
    def _published(self, family: str, namespace: str, folder: str | None, name: str) -> tuple[Definition, ...]:
        resolver = self.resolver
        paths = resolver.sources.files_with(f"{PUBLISHES}{namespace}.{name}")
        if resolver.sees_libraries:
            installed = resolver.rules[family].packages.publishing(Namespace(family, namespace, folder), name)
            paths = list(dict.fromkeys([*paths, *installed]))
        files = [resolver.facts(path) for path in paths if folder is None or dirname(path) == folder]
        published = tuple(
            file.definitions[binding[PAYLOAD]]
            for file in files
            if resolver.rules[file.language].family == family
            for scope in file.shared_scopes(namespace)
            for binding in (scope.names or {}).get(name, ())
            if binding[BINDING_KIND] == DEFINITION and not file.definitions[binding[PAYLOAD]].flags & FILE_LOCAL
        )
        is_installed = resolver.sees_libraries and any(d.file.is_library for d in published)
        return tuple([d for d in published if not d.file.is_stub]) if is_installed else published

    def _visible_definitions(
        self, namespace: Namespace, name: str, space: int, file: FileFacts | None
    ) -> tuple[Definition, ...]:
        rules = self.resolver.rules[namespace.family]
        published = self.published(namespace, name)
        if len(published) > _FEW and len(parts := self.resolver.classes.parts(published[0])) == len(published):
            published = self.memo.get(("sorts", parts[0]), parts, _one_of_each_sort, parts, None)
        candidates = (*published, *rules.modules.unpublished(namespace, name, file))
        definitions = tuple([d for d in candidates if rules.scopes.space_of(d) & space])
        if file is not None and definitions:
            definitions = rules.modules.visible(definitions, file)
        if len(definitions) < 2:
            return definitions
        own, whole = [d for d in definitions if d.file.is_ours], [d for d in definitions if not d.file.is_stub]
        definitions = tuple(own or whole or definitions)
        # All overloads are kept. Of other definitions of one name, the nearest to the asking file is meant.
        ranked = sorted(definitions, key=lambda d: (d.flags & BODILESS, -closeness(d.file, file)))
        kept: dict[object, Definition] = {}
        for definition in ranked:
            if definition.kind in FUNCTION_KINDS:
                kept[definition] = definition
            else:
                first = self.resolver.classes.parts(definition)[0] if definition.flags & PARTIAL else definition
                arity = len(definition.type_parameters) if definition.kind in CLASS_KINDS else 0
                kept.setdefault((rules.scopes.space_of(definition), definition.kind == "object", arity), first)
        return tuple(kept.values())


def _namespaces_opened(scope: Definition) -> list[str]:
    """`a` and `a.b` for a part of the namespace `a.b`."""
    return list(accumulate(scope.shared.split("."), "{}.{}".format)) if scope.shared else []


def _one_of_each_sort(parts: tuple[Definition, ...], _: None) -> tuple[Definition, ...]:
    return tuple({(part.kind, part.file.is_stub, part.parent > 0): part for part in parts[::-1]}.values())


def closeness(candidate: FileFacts, asker: FileFacts | None) -> int:
    """How near two files are in the folder tree; more is nearer."""
    if asker is None:
        return 0
    if candidate is asker:
        return 1_000_000
    first, second = candidate.path.split("/")[:-1], asker.path.split("/")[:-1]
    common = 0
    while common < min(len(first), len(second)) and first[common] == second[common]:
        common += 1
    down, up = len(first) - common, len(second) - common
    return -1000 * (down + up) - down  # at equal distance, the one in the shallower folder wins
