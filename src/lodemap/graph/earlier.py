"""A project with some of its files as they once were."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from lodemap.resolve.installed import Libraries
from lodemap.resolve.sources import Sources
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.keys import keys_of


class Earlier:
    """Implements `Sources`. `earlier` may also bring back files that are gone, and the `added` were not there."""

    def __init__(self, sources: Sources, earlier: Mapping[str, FileFacts], added: Collection[str] = ()) -> None:
        self._sources = sources
        self._earlier = earlier
        self._replaced = {*earlier, *added}
        self._keys = {path: keys_of(facts) for path, facts in earlier.items()}
        self._languages = sources.languages
        if gone := {path: facts.language for path, facts in earlier.items() if path not in sources.languages}:
            self._languages = dict(sorted({**sources.languages, **gone}.items()))
        if added:
            self._languages = {path: language for path, language in self._languages.items() if path not in added}

    @property
    def root(self) -> str:
        return self._sources.root

    @property
    def languages(self) -> Mapping[str, str]:
        return self._languages

    @property
    def configs(self) -> Collection[str]:
        return self._sources.configs

    @property
    def sibling_packages(self) -> Mapping[str, Sequence[tuple[str, str]]]:
        return self._sources.sibling_packages

    @property
    def libraries(self) -> Libraries:
        return self._sources.libraries

    def can_meet(self, path: str, other: str) -> bool:
        return self._sources.can_meet(path, other)

    @property
    def links(self) -> Mapping[str, str]:
        return self._sources.links

    def facts(self, path: str) -> FileFacts:
        return self._earlier.get(path) or self._sources.facts(path)

    def files_with(self, key: str) -> Sequence[str]:
        unchanged = [path for path in self._sources.files_with(key) if path not in self._replaced]
        return sorted(unchanged + [path for path, keys in self._keys.items() if key in keys])

    def stubs(self, family: str) -> Sequence[str]:
        return self._sources.stubs(family)

    def has_key(self, key: str) -> bool:
        return bool(self.files_with(key))

    def config_text(self, path: str) -> str | None:
        return self._sources.config_text(path)
