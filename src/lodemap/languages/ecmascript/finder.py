"""Finds the file behind an import."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join, splitext
from typing import TYPE_CHECKING

from lodemap.files.tree import beneath, folders_above
from lodemap.languages.ecmascript.bundlers import Patterns, aliases_in, configs_by_folder
from lodemap.languages.ecmascript.configs import Configs, Json, split_package, strings, table
from lodemap.resolve.memo import remembered
from lodemap.resolve.sources import find_source, through_links
from lodemap.syntax.keys import last_word

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

_TYPED = (".ts", ".tsx")
_UNTYPED = (".js", ".jsx", ".mjs", ".cjs")
_OTHERS = (".mts", ".cts", ".d.ts", ".vue", ".svelte")
# TypeScript names a module by the file that it compiles to.
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings")
_OUTPUT_FOLDERS = frozenset({"dist", "lib", "build", "out", "es", "esm", "cjs", "types", "dts", "commonjs"})
_OUTPUT_MARKS = (".d", ".esm", ".es", ".cjs", ".umd", ".min")
# Frameworks declare these in files that they generate.
CUSTOMARY_ALIASES = {"@/": ("src", ""), "~/": ("src", "app", ""), "$lib/": ("src/lib",)}
_USUAL_CONDITIONS = frozenset({"source", "types", "import", "require", "module", "node", "development", "default"})
_NODE_MODULES = frozenset(
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib".split()
)
_SUPPLIED_BY_TOOLS = frozenset({"bun", "$app", "$env", "$service-worker"})


class ModuleFinder:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.memo = resolver.memo
        self.configs = Configs(resolver)

    def relative(self, written: str, folder: str, is_typed: bool) -> str | None:
        stem = beneath(folder, written)
        if written.rpartition("/")[2] in ("", ".", ".."):
            return self._in_folder(stem, is_typed)
        return self._file(stem, is_typed) or self._in_folder(stem, is_typed)

    def named(self, written: str, folder: str, is_typed: bool) -> str | None:
        """The project's file for a specifier that is not a path."""
        for stem in self._mapped(written, folder):
            if path := self._at(stem, is_typed):
                return path
        configs = self.configs
        own = configs.package_around(folder)
        conditions = tuple([each for options in configs.options_for(folder) for each in options.conditions])
        if written.startswith("#") and own is not None:
            return self._first(own, matching_targets(table(configs.manifest(own), "imports"), written, conditions))
        for alias, places in CUSTOMARY_ALIASES.items():
            if f"{written}/".startswith(alias):
                stems = [beneath(own or "", join(place, written[len(alias) :])) for place in places]
                return next((path for stem in stems if (path := self._at(stem, is_typed))), None)
        name, subpath = split_package(written)
        package = configs.package_named(name, folder)
        return None if package is None else self._in_package(package, subpath, conditions)

    def is_library(self, written: str, folder: str) -> bool:
        """Whether a specifier that leads to no file is known to name something outside the project."""
        configs, name = self.configs, split_package(written)[0]
        if written.startswith(("#", "/", *CUSTOMARY_ALIASES)):
            return False
        if ":" in name or name in _NODE_MODULES or name in _SUPPLIED_BY_TOOLS:
            return True
        if configs.package_named(name, folder) is not None:
            return False
        for above in folders_above(folder):
            imports = configs.import_map(above)
            if targets := matching_targets(imports, written) or imports.get(name):
                return ":" in targets[0]
        # Without a manifest, as in one folder of a larger project, nothing tells libraries from aliases.
        return configs.is_library(name, folder) or configs.package_around(folder) is None

    def words_for(self, path: str) -> list[str]:
        """The last word of each specifier that may lead to a file."""
        configs, folder = self.configs, dirname(path)
        package = configs.package_around(folder)
        manifest = {} if package is None else configs.manifest(package)
        written = [path, folder, "."] if last_word(path) == "index" else [path]
        if package is not None:
            written += configs.names_of_package(package) if self._in_package(package, "") == path else []
            written += [package, "."] if self._in_folder(package, True) == path else []
            entries = table(manifest, "exports") | table(manifest, "imports")
            written += [key for key, value in entries.items() if self._first(package, _targets(value)) == path]
        written += [alias for alias in CUSTOMARY_ALIASES if last_word(path) == "index"]
        words = {last_word(each) for each in written}
        aliases = [*configs.all_paths(), *self._all_bundler_aliases()]
        mapped = [key for key, targets in aliases if not words.isdisjoint(map(last_word, strings(targets)))]
        words.update(map(last_word, mapped))
        # A pattern such as `#*` or `@ui-*` puts its prefix in front of a file's own word.
        patterns = [*table(manifest, "imports"), *[key for key, _ in aliases]]
        prefixes = {last_word(pattern).partition("*")[0] for pattern in patterns if "*" in pattern}
        return sorted({prefix + word for word in words for prefix in {"", *prefixes}})

    def _mapped(self, written: str, folder: str) -> Iterator[str]:
        for options in self.configs.options_for(folder):
            base = options.folders.get("baseUrl")
            root = options.paths_folder if base is None else base
            for target in matching_targets(options.paths, written):
                yield beneath("", target[1:]) if target[:1] == "/" else beneath(root, target)
            if base is not None:
                yield beneath(base, written)
        for above in folders_above(folder):
            yield from (
                target[1:] for target in matching_targets(self.configs.import_map(above), written) if target[:1] == "/"
            )
        for patterns in self._bundler_aliases(folder):
            yield from matching_targets(patterns, written)

    @remembered
    def _bundler_aliases(self, folder: str) -> list[Patterns]:
        """Those of the nearest configs, with paths relative to the project. They never apply in another package."""
        paths = self.memo.look_up(configs_by_folder, self.resolver.sources, folder)
        if not paths:
            is_top = not folder or self.configs.package_around(folder) == folder
            return [] if is_top else self._bundler_aliases(dirname(folder))
        return [
            {
                pattern: [beneath(home, target.lstrip("/")) for target in targets for home in (dirname(path), folder)]
                for pattern, targets in aliases_in(self.resolver.facts(path)).items()
            }
            for path in paths
        ]

    @remembered
    def _all_bundler_aliases(self) -> list[tuple[str, object]]:
        folders = configs_by_folder(self.resolver.sources.languages)
        return [entry for folder in folders for patterns in self._bundler_aliases(folder) for entry in patterns.items()]

    def _at(self, stem: str, is_typed: bool = True) -> str | None:
        return self._file(stem, is_typed) or self._in_folder(stem, is_typed)

    def _file(self, path: str, is_typed: bool = True) -> str | None:
        sources = self.resolver.sources
        files, path = sources.languages, through_links(sources, path)
        stem, extension = splitext(path)
        if (exact := find_source(files, path)) and not (is_typed and extension in _SOURCES_OF):
            return exact
        candidates = [stem + source for source in _SOURCES_OF.get(extension, ())]
        candidates += [path + each for each in ((*_TYPED, *_UNTYPED) if is_typed else (*_UNTYPED, *_TYPED)) + _OTHERS]
        return next(filter(None, (find_source(files, through_links(sources, each)) for each in candidates)), None)

    def _in_folder(self, folder: str, is_typed: bool) -> str | None:
        folder = through_links(self.resolver.sources, folder)
        manifest = self.configs.manifest(folder)
        entries = strings([manifest.get(field) for field in _ENTRY_FIELDS])
        return self._first(folder, entries) or self._file(join(folder, "index"), is_typed)

    def _in_package(self, package: str, subpath: str, conditions: tuple[str, ...] = ()) -> str | None:
        exports = self.configs.manifest(package).get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        exported = self._first(package, matching_targets(exports, f"./{subpath}" if subpath else ".", conditions))
        if subpath:
            return exported or self._first(package, [subpath, f"src/{subpath}"])
        return exported or self._in_folder(package, True) or self._first(package, ["src/index"])

    def _first(self, package: str, targets: list[str]) -> str | None:
        """The source behind one of a package's entry points, which often name build output. Code beats a `.d.ts`."""
        found = [
            path
            for target in targets
            for stem in self._sources_for(package, beneath(package, target))
            if (path := self._file(stem) or self._file(join(stem, "index")))
        ]
        return min(found, key=lambda path: ".d." in path, default=None)

    def _sources_for(self, package: str, output: str) -> Iterator[str]:
        stem = splitext(output)[0] if output.endswith((*_SOURCES_OF, ".ts", ".mts", ".cts")) else output
        stem = next((stem.removesuffix(mark) for mark in _OUTPUT_MARKS if stem.endswith(mark)), stem)
        for options in self.configs.options_for(package):
            for built in strings([options.folders.get("outDir"), options.folders.get("declarationDir")]):
                if stem.startswith(f"{built}/"):
                    for root in strings([options.folders.get("rootDir"), join(package, "src"), package]):
                        yield join(root, stem[len(built) + 1 :])
        yield output
        parts = stem[len(package) :].lstrip("/").split("/")
        while len(parts) > 1 and parts.pop(0) in _OUTPUT_FOLDERS:
            yield join(package, "src", *parts)
            yield join(package, *parts)


def is_node_module(written: str) -> bool:
    return written.startswith("node:") or written.partition("/")[0] in _NODE_MODULES


def matching_targets(patterns: Json, written: str, conditions: tuple[str, ...] = ()) -> list[str]:
    """The targets of the key that is the specifier, or else of the `*` pattern with the longest prefix."""
    if written in patterns:
        return _targets(patterns[written], conditions)
    best: tuple[int, str, str] | None = None
    for pattern in patterns:
        prefix, star, suffix = pattern.partition("*")
        fits = star and written.startswith(prefix) and written[len(prefix) :].endswith(suffix)
        if fits and (best is None or len(prefix) > best[0]):
            best = (len(prefix), pattern, written[len(prefix) : len(written) - len(suffix)])
    return [target.replace("*", best[2]) for target in _targets(patterns[best[1]], conditions)] if best else []


def _targets(value: object, conditions: tuple[str, ...] = ()) -> list[str]:
    """Every path under any condition. Those for a platform or a tool come last, unless `conditions` has them."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=lambda key: key not in (*conditions, *_USUAL_CONDITIONS))]
    if isinstance(value, list):
        return [target for each in value for target in _targets(each, conditions)]
    return strings(value)
