"""Plain data as bytes with a checksum, since `marshal` may crash on damaged input or load it as something else."""

import marshal
import zlib
from typing import Any


def seal(value: Any) -> bytes:
    data = marshal.dumps(value)
    return zlib.crc32(data).to_bytes(4) + data


def unseal(blob: bytes) -> Any:
    data = memoryview(blob)[4:]
    if zlib.crc32(data).to_bytes(4) != blob[:4]:
        raise ValueError("a record has the wrong checksum")
    return marshal.loads(data)
