"""Which files are part of an ordinary build: 64-bit Linux without extra tags."""

import re
from typing import Final

from lodemap.syntax.facts import FileFacts

_TAGS: Final = frozenset({"linux", "unix", "amd64", "gc", "cgo"})
_OTHER_PLATFORMS: Final = frozenset(
    "aix android darwin dragonfly freebsd illumos ios js netbsd openbsd plan9 solaris wasip1 windows zos "
    "386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm".split()
)
_INNERMOST: Final = re.compile(r"\(([^()]*)\)")


def is_in_default_build(file: FileFacts) -> bool:
    words = file.path.rpartition("/")[2][:-3].removesuffix("_test").split("_")[1:]
    if words[-1:] == ["amd64"]:  # `name_system_amd64`
        words.pop()
    if words and words[-1] in _OTHER_PLATFORMS:
        return False
    marks = file.definitions[0].decorators
    constraint = marks[0][2][0][2] if marks else None
    # The older `+build` lines write "or" as a space and "and" as a comma.
    return not constraint or _holds(re.sub(r"(?<=\w) +(?=[!\w])", "||", constraint).replace(",", "&&"))


def _holds(constraint: str) -> bool:
    while inner := _INNERMOST.search(constraint):
        constraint = constraint.replace(inner[0], "linux" if _holds(inner[1]) else "never")
    return any(all(map(_is_met, alternative.split("&&"))) for alternative in constraint.split("||"))


def _is_met(term: str) -> bool:
    tag = term.strip().lstrip("! ")
    return (tag in _TAGS or tag.startswith("go1.")) != ("!" in term)
