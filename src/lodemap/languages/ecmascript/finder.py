"""Finds the file behind an import."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, join, splitext

from lodemap.languages.ecmascript.configs import Configs, Json, beneath, split_package, strings, table
from lodemap.resolve.sources import Sources, find_source
from lodemap.syntax.keys import last_word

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
# Bundlers and frameworks declare these in files that are code, or generated.
CUSTOMARY_ALIASES = {"@/": ("src", ""), "~/": ("src", "app", ""), "$lib/": ("src/lib",)}


class ModuleFinder:
    def __init__(self, sources: Sources) -> None:
        self.files = sources.languages
        self.configs = Configs(sources)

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
        if written.startswith("#") and own is not None:
            return self._first(own, _match(table(configs.manifest(own), "imports"), written))
        for alias, places in CUSTOMARY_ALIASES.items():
            if f"{written}/".startswith(alias):
                stems = [beneath(own or "", join(place, written[len(alias) :])) for place in places]
                return next((path for stem in stems if (path := self._at(stem, is_typed))), None)
        name, subpath = split_package(written)
        package = configs.package_named(name, folder)
        return None if package is None else self._in_package(package, subpath)

    def words_for(self, path: str) -> list[str]:
        """The last word of each specifier that may lead to a file."""
        configs, folder = self.configs, dirname(path)
        package = configs.package_around(folder)
        manifest = {} if package is None else configs.manifest(package)
        written = [path, folder, "."] if last_word(path) == "index" else [path]
        for name in strings(manifest.get("name")):
            written += [name] if self._in_package(package or "", "") == path else []
        if package is not None:
            written += [package, "."] if self._in_folder(package, True) == path else []
            entries = table(manifest, "exports") | table(manifest, "imports")
            written += [key for key, value in entries.items() if self._first(package, _targets(value)) == path]
        written += [alias for alias in CUSTOMARY_ALIASES if last_word(path) == "index"]
        words = {last_word(each) for each in written}
        mapped = [key for key, targets in configs.all_paths() if not words.isdisjoint(map(last_word, strings(targets)))]
        words.update(map(last_word, mapped))
        # A pattern such as `#*` or `@ui-*` puts its prefix in front of a file's own word.
        patterns = [*table(manifest, "imports"), *[key for key, _ in configs.all_paths()]]
        prefixes = {last_word(pattern).partition("*")[0] for pattern in patterns if "*" in pattern}
        return sorted({prefix + word for word in words for prefix in {"", *prefixes}})

    def _mapped(self, written: str, folder: str) -> Iterator[str]:
        for options in self.configs.options_for(folder):
            base = options.folders.get("baseUrl")
            root = options.paths_folder if base is None else base
            for target in _match(options.paths, written):
                yield beneath("", target[1:]) if target[:1] == "/" else beneath(root, target)
            if base is not None:
                yield beneath(base, written)

    def _at(self, stem: str, is_typed: bool = True) -> str | None:
        return self._file(stem, is_typed) or self._in_folder(stem, is_typed)

    def _file(self, path: str, is_typed: bool = True) -> str | None:
        files = self.files
        stem, extension = splitext(path)
        if (exact := find_source(files, path)) and not (is_typed and extension in _SOURCES_OF):
            return exact
        candidates = [stem + source for source in _SOURCES_OF.get(extension, ())]
        candidates += [path + each for each in ((*_TYPED, *_UNTYPED) if is_typed else (*_UNTYPED, *_TYPED)) + _OTHERS]
        return next(filter(None, (find_source(files, candidate) for candidate in candidates)), None)

    def _in_folder(self, folder: str, is_typed: bool) -> str | None:
        manifest = self.configs.manifest(folder)
        entries = strings([manifest.get(field) for field in _ENTRY_FIELDS])
        return self._first(folder, entries) or self._file(join(folder, "index"), is_typed)

    def _in_package(self, package: str, subpath: str) -> str | None:
        exports = self.configs.manifest(package).get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        exported = self._first(package, _match(exports, f"./{subpath}" if subpath else "."))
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


def _match(patterns: Json, written: str) -> list[str]:
    """The targets of the key that is the specifier, or else of the `*` pattern with the longest prefix."""
    if written in patterns:
        return _targets(patterns[written])
    best: tuple[int, str, str] | None = None
    for pattern in patterns:
        prefix, star, suffix = pattern.partition("*")
        fits = star and written.startswith(prefix) and written[len(prefix) :].endswith(suffix)
        if fits and (best is None or len(prefix) > best[0]):
            best = (len(prefix), pattern, written[len(prefix) : len(written) - len(suffix)])
    return [target.replace("*", best[2]) for target in _targets(patterns[best[1]])] if best else []


def _targets(value: object) -> list[str]:
    """Every path under any condition."""
    if isinstance(value, (dict, list)):
        return [target for each in (value.values() if isinstance(value, dict) else value) for target in _targets(each)]
    return strings(value)
