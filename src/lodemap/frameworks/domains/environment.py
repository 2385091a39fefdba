"""Environment variables. A use means every place that sets the variable for its service."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Final

from lodemap.catalogue import is_code
from lodemap.files.tree import folder_of, name_of
from lodemap.languages.configs.keys import SET_FOR
from lodemap.resolve.joining import Domain
from lodemap.resolve.values import ALL_SPACES
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import OPERANDS
from lodemap.syntax.joins import PROVIDES, keys_provided_by

READER: Final = "environment reader"  # the domain in which a function notes that it reads a variable of any name

_MANIFESTS: Final = ("package.json", "go.mod", "Cargo.toml", "Gemfile")
_SETTING_VARIABLES: Final = ("yaml", "dockerfile", "dotenv")  # the languages of files that both set and substitute them


class Environment(Domain):
    joins_all = True
    needs_provider = False  # it may be set outside the project

    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        """A use with an operand is an argument of that function, and counts if the function is such a reader."""
        providers = super().providers(use, file)
        if file.language in _SETTING_VARIABLES:
            return [each for each in providers if _is_substituted_in(file, each)]
        if providers and use[OPERANDS]:
            called = self.resolver.resolve(use[OPERANDS][0], file, ALL_SPACES).definitions
            return providers if any((READER, "") in keys_provided_by(each) for each in called) else ()
        return providers

    def choose(self, providers: Sequence[Definition], use: Expr, file: FileFacts) -> Sequence[Definition]:
        """If it is set for a service that is named like a folder of the reader, other services' are left out."""
        providers = super().choose(providers, use, file)
        providers = [each for each in providers if not self._is_anothers(each, file)] or providers
        folders = set(map(_letters, file.path.split("/")[:-1])) - {""}
        own = [each for each in providers if any(_letters(name) in folders for name in _services_of(each))]
        if not own:
            return providers
        return [each for each in providers if each in own or _is_shared(each, file)]

    def is_certain(self, use: Expr, file: FileFacts) -> bool:
        """A variable that only other services set may reach the reader through them, or be a namesake."""
        return any(not self._is_anothers(each, file) for each in self.providers(use, file))

    def _is_anothers(self, provider: Definition, reader: FileFacts) -> bool:
        """Whether it is set inside a package that the reader is not in, or for a service with its code elsewhere."""
        sources, folder = self.resolver.sources, folder_of(provider.file.path)
        is_apart = folder and not reader.path.startswith(f"{folder}/")
        if is_apart and any(f"{folder}/{manifest}" in sources.configs for manifest in _MANIFESTS):
            return True
        services = (key for domain, key in keys_provided_by(provider) if domain == SET_FOR)
        homes = [home for name in services for home in self.memo.look_up(_code_folders, sources, _letters(name)) or ()]
        is_beside = any(reader.path.startswith(home[: home.rstrip("/").rfind("/") + 1]) for home in homes)
        in_a_service = any(sources.has_key(f"{PROVIDES}{SET_FOR}:{name}") for name in reader.path.split("/")[:-1])
        return is_beside and in_a_service and not reader.path.startswith(tuple(homes))


def _code_folders(languages: Mapping[str, str]) -> dict[str, list[str]]:
    """The folders that hold code at any depth, each with a closing `/`, by the letters of their names."""
    folders: set[str] = set()
    for path in filter(is_code, languages):
        while (path := folder_of(path)) and path not in folders:
            folders.add(path)
    by_name: dict[str, list[str]] = {}
    for folder in sorted(folders):
        by_name.setdefault(_letters(name_of(folder)), []).append(f"{folder}/")
    return by_name


def _is_substituted_in(file: FileFacts, provider: Definition) -> bool:
    """`${NAME}` in a manifest or a pipeline is its own variable or an env file's, and never another such file's."""
    if provider.file is file:
        # Compose fills it in beforehand, so what the file gives to its containers does not count.
        return "compose" not in name_of(file.path) or not _has_service(provider)
    return file.language != "dockerfile" and provider.file.language == "dotenv" and _is_shared(provider, file)


def _has_service(provider: Definition) -> bool:
    return any(domain == SET_FOR for domain, _ in keys_provided_by(provider))


def _services_of(provider: Definition) -> list[str]:
    """A chart's template computes the name, and is itself named after the service."""
    names = [key for domain, key in keys_provided_by(provider) if domain == SET_FOR]
    return [*names, provider.file.path.rpartition("/")[2].partition(".")[0]]


def _is_shared(provider: Definition, reader: FileFacts) -> bool:
    """As an env file or a Dockerfile in a folder above the reader is."""
    folder = provider.file.path[: provider.file.path.rfind("/") + 1]
    return reader.path.startswith(folder) and not _has_service(provider)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
