"""Which files are part of an ordinary build: 64-bit Linux without extra tags."""

import re
from typing import Final

from lodemap.languages.conditions import decide
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.fields import ARGUMENTS, CONSTANT

_TAGS: Final = frozenset({"linux", "unix", "amd64", "gc", "cgo"})
_OTHER_PLATFORMS: Final = frozenset(
    "aix android darwin dragonfly freebsd illumos ios js netbsd openbsd plan9 solaris wasip1 windows zos "
    "386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm".split()
)


def is_in_default_build(file: FileFacts) -> bool:
    name = file.path.rpartition("/")[2]
    if name.startswith(("_", ".")):  # the go tool ignores these, so generators keep their input in them
        return False
    words = name[:-3].removesuffix("_test").split("_")[1:]
    if words[-1:] == ["amd64"]:  # `name_system_amd64`
        words.pop()
    if words and words[-1] in _OTHER_PLATFORMS:
        return False
    marks = file.definitions[0].decorators
    constraint = marks[0][ARGUMENTS][0][CONSTANT] if marks else None
    # The older `+build` lines write "or" as a space and "and" as a comma.
    written = re.sub(r"(?<=\w) +(?=[!\w])", "||", constraint or "").replace(",", "&&")
    return not written or bool(decide(written, lambda tag: tag in _TAGS or tag.startswith("go1.")))
