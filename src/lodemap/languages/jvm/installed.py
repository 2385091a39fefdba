"""The source archives that Maven and Gradle have downloaded for the dependencies which a project's builds name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from posixpath import basename, join
from typing import TYPE_CHECKING, Final

from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Namespace, Value

if TYPE_CHECKING:
    from lodemap.syntax.facts import FileFacts

_BUILDS: Final = ("pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml")
_ARCHIVE: Final = "-sources.jar"
_SOURCES: Final = (".java", ".kt", ".scala")
_COORDINATES: Final = (
    re.compile(r"<groupId>([\w.-]+)</groupId>\s*<artifactId>([\w.-]+)</artifactId>(?:\s*<version>([\w.-]+)<)?"),
    re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([\w.-]+)["'])?"""),
    re.compile(r'group = "([\w.-]+)", name = "([\w.-]+)"()'),
)


class FamilyPackages(Ecosystem):
    readable = (_ARCHIVE, *_SOURCES)
    lock_files = tuple(map(basename, _BUILDS))
    hands_back = False  # few machines have the archives, and links should not differ by that

    @staticmethod
    def homes_named_by(environment: Mapping[str, str]) -> Iterable[str]:
        return [
            "~/.m2/repository",
            (environment.get("GRADLE_USER_HOME") or "~/.gradle") + "/caches/modules-2/files-2.1",
        ]

    def serves(self, folder: str) -> bool:
        return bool(self._archives)

    @property
    @remembered
    def _archives(self) -> dict[str, str]:
        """The name and version of each, by its path."""
        builds = [join(folder, name) for folder in self.project_folders for name in _BUILDS] if self.homes else []
        text = "\n".join(map(self.text, builds))
        words = set(re.findall(r"[\w.-]+", text))
        archives = {}
        for group, name, stated in dict.fromkeys(each for pattern in _COORDINATES for each in pattern.findall(text)):
            downloaded = dict(self._downloaded(group, name))
            # A version that is set elsewhere, such as by a parent, is known only if there is no choice.
            likely = [stated] if stated else [each for each in downloaded if each in words] or list(downloaded)
            if len(likely) == 1 and likely[0] in downloaded:
                archives[downloaded[likely[0]]] = f"{group}:{name} {likely[0]}"
        return archives

    def _downloaded(self, group: str, name: str) -> Iterator[tuple[str, str]]:
        """Each version that has an archive, with its path. Gradle keeps each file in a folder named by its hash."""
        for folder in (f"{home}/{each}/{name}" for home in self.homes for each in {group, group.replace(".", "/")}):
            for version in self.names_in(folder):
                places = [f"{folder}/{version}/{each}" for each in ("", *self.names_in(f"{folder}/{version}"))]
                if path := self.first_file(f"{place}/{name}-{version}{_ARCHIVE}" for place in places):
                    yield version, path

    def _folders_of(self, package: str) -> list[str]:
        folders = [f"{archive}!/{package.replace('.', '/')}" for archive in self._archives]
        return [folder for folder in folders if package and self.names_in(folder)]

    def opens(self, namespace: str) -> bool:
        return bool(self._folders_of(namespace))

    def publishing(self, namespace: Namespace, name: str) -> Sequence[str]:
        paths = (f"{folder}/{name}{suffix}" for folder in self._folders_of(namespace.name) for suffix in _SOURCES)
        return [*filter(None, [self.first_file(paths)])]

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        return Namespace(self.family, written) if self.opens(written) else None

    def package_of(self, path: str) -> str:
        archive = path.partition("!/")[0]
        return self._archives.get(archive) or basename(archive).removesuffix(_ARCHIVE)
