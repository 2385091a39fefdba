"""Where JavaScript's packages are installed: `node_modules`, as npm, Yarn and pnpm lay it out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import dirname, join, splitext
from typing import TYPE_CHECKING, Final

from lodemap.files.tree import beneath
from lodemap.languages.ecmascript.configs import (
    Json,
    parse_json,
    split_package,
    strings,
    table,
    types_package,
)
from lodemap.languages.ecmascript.finder import is_node_module, matching_targets
from lodemap.languages.ecmascript.names import ambient_namespace
from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Module, Namespace, Value

if TYPE_CHECKING:
    from lodemap.syntax.facts import FileFacts

_FOLDER: Final = "node_modules"
_TYPED: Final = (".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".mts", ".cts")
_UNTYPED: Final = (".js", ".jsx", ".mjs", ".cjs")
_DECLARED_BY: Final = {".js": (".d.ts", ".ts", ".tsx"), ".mjs": (".d.mts", ".mts"), ".cjs": (".d.cts", ".cts")}
_CONDITIONS: Final = ("types", "import", "require", "node", "default")
_NODE_TYPES: Final = "@types/node"


class FamilyPackages(Ecosystem):
    place = f"/{_FOLDER}/"
    readable = (*_TYPED, *_UNTYPED, "/package.json")

    def serves(self, folder: str) -> bool:
        return bool(self._folders_for(folder))

    @remembered
    def _folders_for(self, folder: str) -> list[str]:
        """Each `node_modules` that code in a folder imports from, nearest first."""
        found = [] if folder.endswith(_FOLDER) else [self.folder(join(folder, _FOLDER))]
        return [*filter(None, found), *(self._folders_for(dirname(folder)) if folder else ())]

    def module(self, written: str, folder: str) -> Value | None:
        """What a specifier in a folder names among the libraries. Declarations anywhere win over plain JavaScript."""
        for is_typed in (True, False):
            if path := next(filter(None, self._files_for(written, folder, is_typed)), None):
                file = self.resolver.facts(path)
                return self._declared_in(file, written) or Module(file.definitions[0])
        return None

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        return None if written.startswith((".", "/", "#")) else self.module(written, dirname(user.path))

    def _declared_in(self, file: FileFacts, written: str) -> Value | None:
        """Older declarations wrap a package in `declare module "name"`, as those of Node's own modules do."""
        names = () if written.startswith(".") else (written, written.removeprefix("node:"), f"node:{written}")
        blocks = [block for name in names for block in file.shared_scopes(ambient_namespace(name))]
        return Module(max(blocks, key=lambda block: len(block.names or ()))) if blocks else None

    def publishing(self, namespace: Namespace, name: str) -> Sequence[str]:
        return self._opening(namespace.name)

    def opens(self, namespace: str) -> bool:
        return any(self.resolver.facts(path).shared_scopes(namespace) for path in self._opening(namespace))

    @remembered
    def _opening(self, namespace: str) -> list[str]:
        """The files that may declare a namespace inside `declare module "name"`."""
        if not namespace.startswith('"'):
            return []
        module = namespace.split('"')[1]
        paths = (path for folder in self.project_folders for path in self._files_for(module, folder, True) if path)
        return list(dict.fromkeys(paths))

    def _files_for(self, written: str, folder: str, is_typed: bool) -> Iterator[str | None]:
        if written.startswith("."):
            yield self._at(beneath(folder, written), is_typed)
        elif written.startswith("#"):
            package = _package_around(f"{folder}/")
            yield self._first(package, matching_targets(table(self._manifest(package), "imports"), written), is_typed)
        elif is_node_module(written):
            name = written.removeprefix("node:")
            yield self.first_file(f"{each}/{_NODE_TYPES}/{name}.d.ts" for each in self._folders_for(folder))
        else:
            name, subpath = split_package(written)
            for modules in self._folders_for(folder):
                for each in (name, types_package(name)) if is_typed else (name,):
                    if installed := self.folder(f"{modules}/{each}"):
                        yield self._in_package(installed, subpath, is_typed)

    @remembered
    def _in_package(self, package: str, subpath: str, is_typed: bool) -> str | None:
        exports = _as_typescript_sees(self._manifest(package).get("exports"))
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        exported = self._first(package, matching_targets(exports, f"./{subpath}" if subpath else "."), is_typed)
        return exported or (self._at(f"{package}/{subpath}", is_typed) if subpath else self._entry(package, is_typed))

    def _at(self, stem: str, is_typed: bool) -> str | None:
        folder = self.folder(stem)
        return self._source(stem, is_typed) or (None if folder is None else self._entry(folder, is_typed))

    def _entry(self, folder: str, is_typed: bool) -> str | None:
        manifest = self._manifest(folder)
        return self._first(folder, [*strings([*map(manifest.get, ("types", "typings", "main"))]), "index"], is_typed)

    def _first(self, folder: str, targets: list[str], is_typed: bool) -> str | None:
        stems = (beneath(folder, target) + index for target in targets for index in ("", "/index"))
        return next(filter(None, (self._source(stem, is_typed) for stem in stems)), None)

    def _source(self, path: str, is_typed: bool) -> str | None:
        stem, extension = splitext(path)
        suffixes = _TYPED if is_typed else _UNTYPED
        if is_typed and extension in _DECLARED_BY:
            return self.first_file(stem + suffix for suffix in _DECLARED_BY[extension])
        return self.file(path) if extension in suffixes else self.first_file(path + suffix for suffix in suffixes)

    @remembered
    def _manifest(self, folder: str) -> Json:
        parsed = parse_json(self.text(f"{folder}/package.json") or "{}")
        return parsed if isinstance(parsed, dict) else {}

    def package_of(self, path: str) -> str:
        package = _package_around(path)
        name = package.rpartition(f"{_FOLDER}/")[2]
        return " ".join([name, *strings(self._manifest(package).get("version"))])


def _as_typescript_sees(exports: object) -> object:
    """Without the conditions that only bundlers take, and with CommonJS last."""
    if not isinstance(exports, dict):
        return exports
    kept = [key for key in exports if key.startswith(".") or key in _CONDITIONS]
    return {key: _as_typescript_sees(exports[key]) for key in sorted(kept, key="require".__eq__)}


def _package_around(path: str) -> str:
    before, folder, inside = path.rpartition(f"{_FOLDER}/")
    return before + folder + split_package(inside)[0]
