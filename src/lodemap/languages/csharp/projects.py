"""Reads project files: which project a source file is in, what that refers to, and which usings it has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple

from lodemap.files.tree import folders_above
from lodemap.resolve.memo import remembered
from lodemap.resolve.resolver import Resolver

_SHARED_SETTINGS = ("Directory.Build.targets", "Directory.Build.props")
_LIBRARY_REFERENCES = ("PackageReference", "Reference")
_TAG = re.compile(r"""<!--(?s:.*?)(?:-->|\Z)|<(\w+(?:\s+[\w:]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*+)""")
_LOST = ("Import", {"Project": ""})  # replaces an unreadable part of a file, which may have referred to any project

# The namespaces that an SDK imports implicitly. Projects put their own extensions there too.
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
    """A project is identified by its folder. None stands for the files that are in no project."""

    def __init__(self, resolver: Resolver) -> None:
        self.sources = resolver.sources
        self.memo = resolver.memo

    @property
    @remembered
    def _files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in sorted(self.sources.configs):
            if path.endswith(".csproj"):
                files.setdefault(dirname(path), []).append(path)
        return files

    @remembered
    def of(self, path: str) -> str | None:
        return next((folder for folder in folders_above(dirname(path)) if folder in self._files), None)

    def sees(self, path: str, other: str) -> bool:
        """Whether one file's project is or refers to another's. A file in no project may be compiled into any."""
        own, wanted = self.of(path), self.of(other)
        return own is None or wanted is None or own == wanted or wanted in self._reached_from(own)

    def may_use(self, path: str, other: str) -> bool:
        """Whether one file's project could get at another's file without referring to its project."""
        own, wanted = self.of(path), self.of(other)
        return own is None or wanted is None or self._may_use(own, wanted)

    @remembered
    def _may_use(self, own: str, wanted: str) -> bool:
        return any(self._may_take(each, wanted) for each in self._reached_from(own))

    def _may_take(self, project: str, wanted: str) -> bool:
        """Whether a project may use another's files as linked sources, as a built library, or through an import."""
        names = {basename(path).removesuffix(".csproj") for path in self._files[wanted]}
        return project in folders_above(wanted) or any(
            attributes.get("Include", "").partition(",")[0] in names
            if tag in _LIBRARY_REFERENCES
            else self._may_refer_to_anything(tag, attributes)
            or (tag == "Compile" and _may_link(project, attributes, wanted))
            for tag, attributes in self._items_of(project)
        )

    def _may_refer_to_anything(self, tag: str, attributes: dict[str, str]) -> bool:
        included = attributes.get("Include", "")
        if tag == "Import":
            return not _file_name(attributes.get("Project", "")).startswith(("Microsoft.", "Sdk."))
        if tag == "ProjectReference":
            return bool(included) and _file_name(included) not in self._by_name
        return tag == "Compile" and "$(" in included

    @remembered
    def _reached_from(self, start: str) -> set[str]:
        reached = [start]
        for project in reached:  # the list grows as it is walked
            reached += [each for each in dict.fromkeys(self._references(project)) if each not in reached]
        return set(reached)

    def _references(self, project: str) -> Iterator[str]:
        """The projects that one refers to, matched by file name alone, since paths often contain MSBuild variables."""
        for tag, attributes in self._items_of(project):
            if tag == "ProjectReference":
                for path in attributes.get("Include", "").split(";"):
                    yield from self._by_name.get(_file_name(path), ())

    @property
    @remembered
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

    @remembered
    def _items_of(self, project: str) -> list[tuple[str, dict[str, str]]]:
        shared = [join(folder, name) for folder in folders_above(project) for name in _SHARED_SETTINGS]
        paths = [path for path in reversed(shared) if path in self.sources.configs] + self._files[project]
        return [item for path in paths for item in _elements(self.sources.config_text(path) or "")]


def _may_link(project: str, item: dict[str, str], wanted: str) -> bool:
    """Whether a `Compile` item may name files in another project's folder."""
    for written in item.get("Include", "").replace("\\", "/").split(";"):
        fixed, wildcard, _ = written.strip().partition("*")
        path = normpath(f"/{project}/{dirname(fixed)}").strip("/")
        if wanted in folders_above(path) or (wildcard and path in folders_above(wanted)):
            return True
    return False


def _file_name(written: str) -> str:
    return re.split(r"[\\/)]", written.strip())[-1]


def _elements(text: str) -> list[tuple[str, dict[str, str]]]:
    """The tags and attributes of an XML file. If it is malformed, those of the tags that can be read."""
    if (elements := _well_formed(text.lstrip())) is not None:
        return elements
    tags = [_well_formed(f"<{tag}/>") for tag in _TAG.findall(text) if tag]
    return [*[element for tag in tags for element in tag or ()], _LOST]


def _well_formed(xml: str) -> list[tuple[str, dict[str, str]]] | None:
    from xml.parsers import expat

    elements: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: elements.append((tag, attributes))
    try:
        parser.Parse(xml, True)
    except expat.ExpatError:
        return None
    return elements
