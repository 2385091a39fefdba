"""SCIP's symbol strings: what one says about its name, and one for each of lodemap's definitions."""

from __future__ import annotations

import re
from collections import Counter
from typing import Final

from lodemap.resolve.monikers import name_parts, owner_of, visible_definitions
from lodemap.syntax.facts import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS, Definition, FileFacts, derived

_PACKAGE: Final = re.compile(r"(?:(?:[^ ]|  )++ ){4}")  # scheme, manager, name and version
_DESCRIPTOR: Final = re.compile(r"[\[(]?(`(?:[^`]|``)*+`|[^`/#.:!()\[\]]*+)(?:\([^)]*+\)(?=\.))?([/#.:!)\]])")
_SIMPLE_NAME: Final = re.compile(r"[A-Za-z0-9_+$-]+")
_CONSTRUCTORS: Final = frozenset("<init> <constructor> .ctor __init__ __construct constructor initialize new".split())


class Symbol:
    """A symbol of an index. A local one has no package, and no names but the one in the source."""

    __slots__ = ("is_module", "names", "names_in_module", "package", "suffix")

    def __init__(self, written: str) -> None:
        package = None if written.startswith("local ") else _PACKAGE.match(written)
        descriptors = _descriptors(written, package.end()) if package else []
        self.package = package[0] if package else ""
        self.names = [name for name, _ in descriptors]
        self.names_in_module = [name for name, suffix in descriptors if suffix != "/"]
        self.suffix = descriptors[-1][1] if descriptors else ""
        self.is_module = self.suffix == "/" or descriptors[-1:] == [("__init__", ":")]

    def own_names(self) -> list[str]:
        """Its name, and its class's if that is how it is called."""
        return self.names[-2:] if self.names[-1] in _CONSTRUCTORS | {"apply", "invoke"} else self.names[-1:]

    def is_spelt(self, text: str) -> bool:
        """Whether source may write it so, without any alias."""
        name = self.names[-1]
        if text in self.own_names() or (self.suffix == ":" and name.rstrip("0123456789") == text.rstrip("0123456789")):
            return True
        if name in _CONSTRUCTORS and text in _CONSTRUCTORS:
            return True
        # Accessors, C#'s attributes and sigils.
        bare = name.removeprefix("<get>").removeprefix("<set>").removesuffix("Attribute").strip("$@#=")
        return bare == text.strip("$@#=`") or name in (verb + text[:1].upper() + text[1:] for verb in ("get", "set"))


def _descriptors(written: str, at: int) -> list[tuple[str, str]]:
    found = []
    while match := _DESCRIPTOR.match(written, at):
        name, at = match[1], match.end()
        found.append((name[1:-1].replace("``", "`") if name.startswith("`") else name, match[2]))
    return found


def package_of(project: str) -> str:
    return f"lodemap . {'_'.join(project.split()) or '.'} . "


@derived
def descriptors_in(file: FileFacts) -> dict[Definition, str]:
    """For the file and each visible definition, the part of its symbol after the package. No two are the same."""
    described = {file.definitions[0]: "".join(_escaped(part) + "/" for part in file.path.split("/"))}
    taken: Counter[str] = Counter()

    def describe(definition: Definition) -> str:
        if definition not in described:
            owner = owner_of(definition) or file.definitions[0]
            receivers = name_parts(definition)[len(name_parts(owner)) : -1]
            prefix = describe(owner) + "".join(_escaped(name) + "#" for name in receivers)
            plain = prefix + _descriptor(definition, 0)
            described[definition] = prefix + _descriptor(definition, taken[plain])
            taken[plain] += 1
        return described[definition]

    for definition in visible_definitions(file):
        describe(definition)
    return described


def _descriptor(definition: Definition, earlier_namesakes: int) -> str:
    name, kind = _escaped(definition.name), definition.kind
    rank = f"+{earlier_namesakes}" if earlier_namesakes else ""
    if kind in FUNCTION_KINDS and kind != "macro":
        return f"{name}({rank})."
    suffix = "!" if kind == "macro" else "#" if kind in TYPE_KINDS else "/" if kind in NAMESPACE_KINDS else "."
    return f"{rank}{':' if rank else ''}{name}{suffix}"  # only a method has a place for a rank


def _escaped(name: str) -> str:
    return name if _SIMPLE_NAME.fullmatch(name) else f"`{(name or ' ').replace('`', '``')}`"
