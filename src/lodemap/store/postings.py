"""Spells keys as FTS5 tokens, exactly: its tokenizer would fold case and split at punctuation."""

from collections.abc import Iterable
from typing import Final

# Capitals are stored as the control characters 1 to 26. Real control characters, which no name has, become 27.
_CAPITALS: Final = bytes(range(65, 91))
_STAND_INS: Final = bytes(range(1, 27))
_TO_TOKEN: Final = bytes.maketrans(
    _CAPITALS + bytes(range(1, 32)) + b"\"'\0", _STAND_INS + b"\x1b" * 31 + b"\x1c\x1d\x1f"
)
_FROM_TOKEN: Final = bytes.maketrans(_STAND_INS + b"\x1c\x1d\x1f", _CAPITALS + b"\"'\0")

_TOKEN_CHARACTERS: Final = "".join(chr(code) for code in range(1, 128) if chr(code) not in "\"'\x1f")
TOKENIZER: Final = f"ascii tokenchars '{_TOKEN_CHARACTERS}'"


def tokens_of(keys: Iterable[str]) -> str:
    return "\0".join(keys).encode(errors="replace").translate(_TO_TOKEN).decode()


def keys_from(tokens: bytes) -> list[str]:
    """The reverse of `tokens_of`."""
    return tokens.translate(_FROM_TOKEN).decode(errors="replace").split("\0") if tokens else []
