"""Turns code and questions into the same terms, so that "hashed passwords" meets `PasswordHasher`."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Final

from Stemmer import Stemmer  # type: ignore[import-not-found]

_STOP_WORDS: Final = frozenset(
    """a an and are as at be been being but by can could did do does for from had has have how i if in into is it its
    me my of on or our s self should so t than that the their them then there these they this those to us was we were
    what when where whether which while who why will with would you your""".split()
)
_NOT_DOERS: Final = frozenset(
    {"buffer", "factor", "folder", "footer", "header", "letter", "master", "number", "pointer"}
)
_LONGEST_TOKEN: Final = 100  # bytes; anything longer is a key, a digest or encoded data
_LONGEST_UNSPACED_TOKEN: Final = 3000  # a whole paragraph, in scripts that put no spaces between words

_SEPARATORS: Final = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == 95 else 32 for byte in range(256))
_ASCII_WORD: Final = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_UNSPACED: Final = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana, Han
_PUNCTUATION: Final = (
    "\\s!-/:-@\\[-`{-\xbf\u060c\u061f\u0964\u2000-\u2bff\u3000-\u303f\ufeff\ufffd\U0001f000-\U0001faff"
)

_snowball: Final = Stemmer("english", 0).stemWord


def terms(text: str) -> list[str]:
    """The stems of a text's words in order, less stop words. `readFile` gives `read`, `file` and `readfil`."""
    return terms_in(text.encode(errors="replace"))


def terms_in(source: bytes) -> list[str]:
    return list(chain.from_iterable(map(_TERMS.__getitem__, tokens_in(source))))


def terms_of_name(name: str) -> Sequence[str]:
    """Like `terms`, and quicker for a plain identifier."""
    return _TERMS[name.encode()] if name.isascii() and name.isidentifier() else terms(name) if name else ()


def words(text: str) -> list[str]:
    """A text's words in lower case, with identifiers taken apart and stop words left out."""
    return words_in(text.encode(errors="replace"))


def words_in(source: bytes) -> list[str]:
    return [word for token in tokens_in(source) for word in _cached_split(token) if word not in _STOP_WORDS]


def tokens_in(source: bytes) -> list[bytes]:
    """The identifiers, words and numbers of a text, as written."""
    return source.translate(_SEPARATORS).split()


def stem(word: str) -> str:
    """Code names a thing for what it does, so `hasher` and `connector` lose their endings too."""
    root: str = _snowball(word)
    if len(root) > 5 and root.endswith(("er", "tor")) and root not in _NOT_DOERS:
        root = _snowball(root[:-2] + "ing")
    return root[:-1] if len(root) > 4 and root.endswith("tt") else root


def _split(token: bytes) -> list[str]:
    if token.isascii():
        if len(token) > _LONGEST_TOKEN:
            return []
        is_one_word = token.isalpha() and (token[1:].islower() or token.isupper())
        return [token.decode().lower()] if is_one_word else _split_ascii(token.decode())
    found: list[str] = []
    text = unicodedata.normalize("NFKC", token[:_LONGEST_UNSPACED_TOKEN].decode(errors="replace"))
    for unspaced, spaced in re.findall(f"([{_UNSPACED}]+)|([^{_UNSPACED}{_PUNCTUATION}]+)", text):
        if unspaced:
            found += [first + second for first, second in pairwise(unspaced)] or [unspaced]
        elif spaced.isascii():
            found += _split_ascii(spaced)
        elif spaced[1:] == spaced[1:].lower():
            found.append(spaced.casefold())
        else:
            humps = (f" {now}" if now.isupper() and before.islower() else now for before, now in pairwise(f" {spaced}"))
            found += "".join(humps).casefold().split()
    return found


def _split_ascii(text: str) -> list[str]:
    return " ".join(_ASCII_WORD.findall(text)).lower().split()


_cached_split: Final = lru_cache(1 << 16)(_split)


class _Terms(dict[bytes, tuple[str, ...]]):
    """A project repeats its identifiers so often that indexing is mostly look-ups here."""

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        if len(self) > 400_000:
            self.clear()
        parts = _split(token)
        found: tuple[str, ...]
        if len(parts) == 1:
            found = () if parts[0] in _STOP_WORDS else (stem(parts[0]),)
        else:
            stems = [term for part in parts for term in self[part.encode()]] if token.isascii() else map(stem, parts)
            found = (*stems, stem("".join(parts))) if 1 < len(parts) < 7 else tuple(stems)
        self[token] = found
        return found


_TERMS: Final = _Terms()
