"""Reads project files: which project a source file is in, what that refers to, and which usings it has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, dirname, join
from typing import NamedTuple

from lodemap.resolve.sources import Sources

_SHARED_SETTINGS = "Directory.Build.props"

# Libraries put their extensions in the namespaces that an SDK opens unasked, and so do projects.
_IMPLICIT = (
    "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks"
)
_HOSTED = " ".join(
    f"Microsoft.Extensions.{name}" for name in ("Configuration", "DependencyInjection", "Hosting", "Logging")
)
_WEB = " ".join(f"Microsoft.AspNetCore.{name}" for name in ("Builder", "Hosting", "Http", "Routing"))
_OPENED_BY_SDK = {
    "Microsoft.NET.Sdk.Web": f"{_IMPLICIT} {_HOSTED} {_WEB} System.Net.Http.Json",
    "Microsoft.NET.Sdk.Worker": f"{_IMPLICIT} {_HOSTED}",
    "Microsoft.NET.Sdk.BlazorWebAssembly": f"{_IMPLICIT} {_HOSTED}",
}


class Using(NamedTuple):
    target: str
    alias: str


class Projects:
    """A project goes by its folder. None stands for the files that are in no project."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._of_folder: dict[str, str | None] = {}
        self._reach: dict[str, set[str]] = {}
        self._items: dict[str, list[tuple[str, dict[str, str]]]] = {}

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in sorted(self.sources.configs):
            if path.endswith(".csproj"):
                files.setdefault(dirname(path), []).append(path)
        return files

    def of(self, path: str) -> str | None:
        folder = dirname(path)
        if folder not in self._of_folder:
            self._of_folder[folder] = next((each for each in _upwards(folder) if each in self._files), None)
        return self._of_folder[folder]

    def sees(self, path: str, other: str) -> bool:
        """Whether one file's project is or refers to another's. A file in no project may be compiled into any."""
        own, wanted = self.of(path), self.of(other)
        if own is None or wanted is None or own == wanted:
            return True
        if own not in self._reach:
            reached = [own]
            for project in reached:  # grows
                reached += [each for each in dict.fromkeys(self._references(project)) if each not in reached]
            self._reach[own] = set(reached)
        return wanted in self._reach[own]

    def _references(self, project: str) -> Iterator[str]:
        """By the name of the file alone, as paths are often built from MSBuild's variables."""
        for tag, attributes in self._items_of(project):
            if tag == "ProjectReference":
                name = re.split(r"[\\/)]", attributes.get("Include", ""))[-1]
                yield from self._by_name.get(name, ())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        projects: dict[str, list[str]] = {}
        for folder, paths in self._files.items():
            for path in paths:
                projects.setdefault(basename(path), []).append(folder)
        return projects

    def usings(self, project: str) -> list[Using]:
        items = self._items_of(project)
        sdks = [attributes["Sdk"] for tag, attributes in items if tag == "Project" and "Sdk" in attributes]
        usings = [Using(name, "") for sdk in sdks for name in _OPENED_BY_SDK.get(sdk, _IMPLICIT).split()]
        for tag, attributes in items:
            if tag == "Using" and "Include" in attributes:
                usings += [
                    Using(name.strip(), attributes.get("Alias", "")) for name in attributes["Include"].split(";")
                ]
            elif tag == "Using":
                usings = [using for using in usings if using.target not in attributes.get("Remove", "").split(";")]
        return usings

    def _items_of(self, project: str) -> list[tuple[str, dict[str, str]]]:
        if project not in self._items:
            shared = [join(folder, _SHARED_SETTINGS) for folder in _upwards(project)]
            paths = [path for path in reversed(shared) if path in self.sources.configs] + self._files[project]
            self._items[project] = [item for path in paths for item in _elements(self.sources.config_text(path) or "")]
        return self._items[project]


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder:
        folder = dirname(folder)
        yield folder


def _elements(text: str) -> list[tuple[str, dict[str, str]]]:
    """The tags and attributes of an XML file, as far as it is well formed."""
    from xml.parsers import expat

    elements: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: elements.append((tag, attributes))
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError:
        return elements
    return elements
