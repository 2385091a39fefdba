"""The fields of SCIP's protobuf messages that lodemap reads or writes, and an index file as a stream of them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import count
from typing import IO, Any, Final

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

# Roles of an occurrence.
DEFINITION: Final = 1
IMPORT: Final = 2
WRITE: Final = 4
READ: Final = 8
FORWARD_DEFINITION: Final = 64

# What columns count. 0 leaves it unsaid.
UTF8: Final = 1
UTF16: Final = 2
UTF32: Final = 3

METADATA_FIELD: Final = 1
DOCUMENT_FIELD: Final = 2

# Each field's number, name and type; `*` marks a list. An enum is an int32 on the wire.
_FIELDS: Final = {
    "Index": "1 metadata Metadata, 2 documents *Document",
    "Metadata": "2 tool_info ToolInfo, 3 project_root string, 4 text_document_encoding int32",
    "ToolInfo": "1 name string, 2 version string",
    "Document": "1 relative_path string, 2 occurrences *Occurrence, 3 symbols *Information, 4 language string, "
    "5 text string, 6 position_encoding int32",
    "DocumentPath": "1 relative_path string",
    "Occurrence": "1 range *int32, 2 symbol string, 3 symbol_roles int32, 7 enclosing_range *int32, "
    "8 single_line_range SingleLine, 9 multi_line_range MultiLine",
    "SingleLine": "1 line int32, 2 start_character int32, 3 end_character int32",
    "MultiLine": "1 start_line int32, 2 start_character int32, 3 end_line int32, 4 end_character int32",
    "Information": "1 symbol string, 3 documentation *string, 4 relationships *Relationship, 5 kind int32, "
    "6 display_name string, 7 signature_documentation Signature",
    "Signature": "4 language string, 5 text string",
    "Relationship": "1 symbol string, 2 is_reference bool, 3 is_implementation bool, 5 is_definition bool",
}


def _message_classes() -> dict[str, Any]:
    kinds = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="lodemap-scip", syntax="proto3")
    for message, fields in _FIELDS.items():
        declared = file.message_type.add(name=message)
        for number, name, written in map(str.split, fields.split(",")):
            label = kinds.LABEL_REPEATED if written[0] == "*" else kinds.LABEL_OPTIONAL
            field, kind = declared.field.add(name=name, number=int(number), label=label), written.lstrip("*")
            if kind in _FIELDS:
                field.type, field.type_name = kinds.TYPE_MESSAGE, kind
            else:
                field.type = kinds.Type.Value(f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return {name: message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in _FIELDS}


_CLASSES: Final = _message_classes()
Index: Final = _CLASSES["Index"]
Metadata: Final = _CLASSES["Metadata"]
Document: Final = _CLASSES["Document"]
DocumentPath: Final = _CLASSES["DocumentPath"]  # reads a document without decoding its occurrences


def fields_of(stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The number and content of each field of an index, so that only one document is in memory at a time."""
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    while stream.tell() < size:
        number, wire_type = divmod(_varint(stream), 8)
        if wire_type != 2 or not number:  # all that an index holds is messages
            raise DecodeError("it holds something else")
        length = _varint(stream)
        if length > size - stream.tell():
            raise DecodeError("it ends too early")
        yield number, stream.read(length)


def _varint(stream: IO[bytes]) -> int:
    value = 0
    for shift in count(0, 7):
        byte = stream.read(1)
        if not byte or shift > 63:
            break
        value |= (byte[0] & 127) << shift
        if byte[0] < 128:
            return value
    raise DecodeError("it ends too early")


def range_of(occurrence: Any) -> tuple[int, int, int] | None:
    """The line, first column and end column; None unless it lies within one line. A typed range wins."""
    if occurrence.HasField("single_line_range"):
        single = occurrence.single_line_range
        return single.line, single.start_character, single.end_character
    if occurrence.HasField("multi_line_range"):
        multi = occurrence.multi_line_range
        numbers = [multi.start_line, multi.start_character, multi.end_line, multi.end_character]
    else:
        numbers = occurrence.range[:]
    is_one_line = len(numbers) == 3 or (len(numbers) == 4 and numbers[0] == numbers[2])
    return (numbers[0], numbers[1], numbers[-1]) if is_one_line else None
