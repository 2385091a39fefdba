"""Which items an ordinary build has: 64-bit Linux, with tests and the default features, or all if those are unknown."""

import re
from collections.abc import Collection
from typing import Final

_SET: Final = frozenset({
    "unix", "test", "debug_assertions", "target_os=linux", "target_family=unix", "target_arch=x86_64",
    "target_pointer_width=64", "target_endian=little", "target_env=gnu", "target_has_atomic=64",
    "target_has_atomic=ptr", "panic=unwind", "true",
})  # fmt: skip
_INNERMOST: Final = re.compile(r"(\w*)\(([^()]*)\)")


def holds_in_default_build(condition: str, features: Collection[str] | None) -> bool:
    def decide(group: re.Match[str]) -> str:
        terms = [
            t in _SET or (t.startswith("feature=") and (features is None or t[8:] in features))
            for t in group[2].split(",")
            if t
        ]
        return str(any(terms) if group[1] == "any" else not any(terms) if group[1] == "not" else all(terms)).lower()

    condition, count = re.sub(r'[\s"]', "", condition), 1
    while count:
        condition, count = _INNERMOST.subn(decide, condition)
    return condition == "true"
