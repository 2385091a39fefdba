"""Writes a project as a SCIP index. Indexes can be joined end to end, so each file is encoded by itself."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from google.protobuf.message import DecodeError

from lodemap.compiler.scip import messages
from lodemap.compiler.scip.scip_pb2 import (
    Document,
    Index,
    Metadata,
    Signature,
    SingleLineRange,
    SymbolInformation,
    SymbolRole,
    TextEncoding,
    ToolInfo,
)
from lodemap.compiler.scip.symbols import descriptors_in, package_of
from lodemap.indexing.snapshot import Snapshot
from lodemap.resolve.excerpts import doc, signature
from lodemap.resolve.hierarchy import Hierarchy
from lodemap.resolve.links import SURE, Linker
from lodemap.resolve.roles import Role
from lodemap.syntax.facts import CLASS_KINDS, Definition, FileFacts

_TOOL: Final = "lodemap"
_ROLES: Final = {Role.IMPORT: SymbolRole.Import, Role.WRITE: SymbolRole.WriteAccess}
_KINDS: Final = {
    "class": "Class", "constant": "Constant", "constructor": "Constructor", "enum": "Enum", "variant": "EnumMember",
    "field": "Field", "function": "Function", "interface": "Interface", "macro": "Macro", "method": "Method",
    "module": "Module", "namespace": "Namespace", "object": "Object", "property": "Property", "struct": "Struct",
    "trait": "Trait", "impl": "Extension", "type": "TypeAlias", "type_parameter": "TypeParameter",
    "variable": "Variable",
}  # fmt: skip
_LANGUAGES: Final = {
    "bash": "ShellScript", "cpp": "CPP", "csharp": "CSharp", "cuda": "CUDA", "hcl": "HCL", "javascript": "JavaScript",
    "objc": "Objective_C", "ocaml": "OCaml", "php": "PHP", "powershell": "PowerShell", "sql": "SQL",
    "flowjs": "Flow", "tsx": "TypeScriptReact", "typescript": "TypeScript",
}  # fmt: skip


class Encoded(NamedTuple):
    data: bytes
    definitions: int
    references: int
    relationships: int


def encode_metadata(root: str, version: str) -> bytes:
    metadata = Metadata(
        tool_info=ToolInfo(name=_TOOL, version=version),
        project_root=Path(root).as_uri(),
        text_document_encoding=TextEncoding.UTF8,
    )
    return Index(metadata=metadata).SerializeToString()


def is_own_export(file: str) -> bool:
    """An empty file counts, as nothing is lost with it."""
    with suppress(OSError, DecodeError), open(file, "rb") as stream:
        for number, content in messages.fields_of(stream):
            return number == messages.METADATA_FIELD and Metadata.FromString(content).tool_info.name == _TOOL
        return True
    return False


def encode_file(snapshot: Snapshot, linker: Linker, path: str) -> tuple[bytes, int, int, int] | None:
    """The fields of an `Encoded`. None if the disk no longer has the indexed text, or the path is not Unicode."""
    source = snapshot.source(path)
    if source is None or path != _unicode(path):
        return None
    facts, hierarchy = linker.resolver.facts(path), Hierarchy(linker.resolver)
    package = package_of(os.path.basename(snapshot.root))
    language = _LANGUAGES.get(facts.language, facts.language.capitalize())
    index = Index()
    document = index.documents.add(relative_path=path, language=language, position_encoding=messages.UTF8)
    found: dict[tuple[int, str, str], int] = {}  # roles, by offset, name and symbol
    defined: dict[tuple[int, str, str], Definition] = {}

    def symbol(definition: Definition) -> str:
        described = descriptors_in(definition.file).get(definition)
        return _unicode(package + described) if described else ""

    relationships = 0
    for definition in descriptors_in(facts):
        information = _describe(document, definition, symbol(definition), source)
        is_class = definition.kind in CLASS_KINDS
        bases = hierarchy.supertypes(definition) if is_class else hierarchy.overridden(definition)
        for base in filter(None, map(symbol, bases)):
            information.relationships.add(symbol=base, is_implementation=True, is_reference=not is_class)
            relationships += 1
        key = (definition.at, definition.name, information.symbol)
        found[key], defined[key] = SymbolRole.Definition, definition
    for link in linker.links(facts):
        if link.target and link.score >= SURE and (target := symbol(link.target)):
            key = (link.at, link.name, target)
            found[key] = found.get(key, 0) | _ROLES.get(link.role, SymbolRole.ReadAccess)
    references = 0
    for key, roles in sorted(found.items()):
        at, name = key[0], _unicode(key[1]).encode()
        if name and b"\n" not in name and source.startswith(name, at):  # `export default` is written without its name
            line, start = _position(facts, at)
            end = start + len(name)
            single = SingleLineRange(line=line, start_character=start, end_character=end)
            # Both forms of range: readers that predate the typed one would otherwise see none.
            occurrence = document.occurrences.add(
                range=(line, start, end), single_line_range=single, symbol=key[2], symbol_roles=roles
            )
            references += key not in defined
            if whole := defined.get(key):
                ends = _position(facts, min(whole.start, at)), _position(facts, max(whole.end, at + len(name)))
                occurrence.enclosing_range.extend([*ends[0], *ends[1]])
    return index.SerializeToString(), len(defined) - 1, references, relationships


def _describe(document: Document, definition: Definition, symbol: str, source: bytes) -> SymbolInformation:
    name = _unicode(definition.name) if definition.index else document.relative_path.rpartition("/")[2]
    documentation, declared = doc(definition, source), signature(definition, source)
    return document.symbols.add(
        symbol=symbol,
        display_name=name,
        kind=_KINDS.get(definition.kind),
        documentation=[documentation] if documentation else [],
        signature_documentation=Signature(language=document.language, text=declared) if declared else None,
    )


def _position(facts: FileFacts, at: int) -> tuple[int, int]:
    line = facts.line_of(at) - 1
    return line, at - facts.line_starts[line]


def _unicode(text: str) -> str:
    return text.encode(errors="replace").decode()
