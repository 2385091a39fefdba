"""Blanks the Swift that the grammar misreads and that says nothing about names. Every byte keeps its offset."""

import re
from typing import Final

_MISREAD: Final = re.compile(
    rb"""(?mx)
    # A directive would cut a chain of calls in two. Each branch is whole by itself, so all can be read in a row.
      ^[ \t]*\#(?:if|elseif|else|endif|error|warning)\b(?:[^\n/]|/(?!\*))*+
    # The grammar does not expect these before a local declaration.
    | nonisolated\(unsafe\) | @inline\(\w+\)
    """
)
# After these words, the grammar takes the block of an `if` or a loop for a trailing closure.
_HEADER: Final = re.compile(rb"(?m)^[ \t]*(?:\} else )?(?:if|for|while|switch) [^\n{]*\{")
_EFFECT: Final = re.compile(rb"(?<!for )(?<!for try )\b(?:await|try) ")


def repaired(source: bytes) -> bytes:
    source = _MISREAD.sub(_blank, source)
    return _HEADER.sub(lambda header: _EFFECT.sub(_blank, header[0]), source)


def _blank(found: re.Match[bytes]) -> bytes:
    return b" " * len(found[0])
