import re

from lodemap.languages.cfamily.cpp import Cpp
from lodemap.languages.tabled.lowering import blanked

_ADDITIONS = re.compile(
    rb"<<<[^;]{1,500}?>>>(?=\s*\()"
    rb"|\b__(?:global|device|host|shared|constant|managed|forceinline|noinline|grid_constant)__\b"
    rb"|\b__(?:launch_bounds|align|cluster_dims)__\s*\([^()]*\)"
)


class Cuda(Cpp):
    """C++, once a kernel's launch is a plain call and the words that say where code runs are gone."""

    def __init__(self, language: str, grammar: str) -> None:
        super().__init__("cpp", grammar)

    def repair(self, source: bytes) -> bytes:
        return super().repair(blanked(source, _ADDITIONS))
