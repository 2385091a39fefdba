"""What a question says: its terms, the symbols that it names, and the sorts of file that it asks for."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Final

from lodemap.errors import UsageError
from lodemap.files.roles import DOC, EXAMPLE, GENERATED, TEST, VENDORED
from lodemap.search.categories import CONFIG, DATA, HEADER
from lodemap.search.words import stem, terms, tokens_in, words

LONGEST_QUERY: Final = 10_000  # characters
MOST_TERMS: Final = 32  # the rarest are kept

# "tests for hashing" asks for tests. "test client cookies" only might, so it just lifts their handicap.
_REQUESTS: Final = {
    TEST: "test tests tested spec specs testcase testcases",
    EXAMPLE: "example examples sample samples demo demos benchmark benchmarks",
    DOC: "doc docs documentation documented readme changelog guide tutorial",
    VENDORED: "vendor vendored",
}
_MENTIONS: Final = {
    GENERATED: "generated",
    HEADER: "declaration declarations declared prototype typedef struct stub stubs h hpp pyi",
    CONFIG: "yaml yml toml ini xml html css dockerfile makefile workflow ci dependencies",
    DATA: "lockfile translation translations po svg csv",
}
_LEAD_INS: Final = frozenset({"for", "of", "on", "about", "that", "which", "covering", "showing", "case", "cases"})
_FILLERS: Final = frozenset({"unit", "integration", "find", "show", "which", "all"})
_ABOUT_ACTIONS: Final = frozenset({"how", "where", "when", "why"})
_ABOUT_THINGS: Final = frozenset({"class", "struct", "interface", "enum", "constant", "setting", "defined", "declared"})
# They say what is to be done with the code, and little about which code. Inside an identifier they count in full.
_TASK_TERMS: Final = frozenset(
    terms(
        "fix add remove update use support make allow ensure avoid improve change implement work handle bug issue "
        "correctly properly instead new now also only not don doesn missing"
    )
)


class Query:
    def __init__(self, text: str) -> None:
        if not text.strip():
            raise UsageError("The query is empty. Give a name or a few words.")
        if len(text) > LONGEST_QUERY:
            raise UsageError(f"The query has {len(text):,} characters, and the limit is {LONGEST_QUERY:,}.")
        self.text = text = text.strip()
        tokens = [token.decode() for token in tokens_in(text.encode())]
        plain = [token.lower() for token in tokens]
        self.symbol = text.strip("`").removesuffix("()") if len(text.split()) == 1 else ""
        self.requested = "" if self.symbol else _requested(plain)
        self.mentioned = {
            category
            for category, telling in (_REQUESTS | _MENTIONS).items()
            if not set(telling.split()).isdisjoint(words(text) if category == TEST else plain)
        }
        if self.requested:
            asking = {*_REQUESTS[self.requested].split(), *_FILLERS, *_LEAD_INS}
            text = " ".join(token for token in tokens if token.lower() not in asking) or text
        self.topic = text
        # "Where is it hashed" is about a function. "Password hasher" may as well be about a class.
        self.asks_for_action = not _ABOUT_ACTIONS.isdisjoint(plain[:1]) and _ABOUT_THINGS.isdisjoint(plain)
        self.terms = list(dict.fromkeys(terms(text)))
        self.weak_terms = set(terms(" ".join(word for word in plain if stem(word) in _TASK_TERMS)))
        spoken = words(text)[: 2 * MOST_TERMS]
        # Neighbours, and the term that they make when code writes them as one word.
        self.pairs = {(stem(first), stem(second)): stem(first + second) for first, second in pairwise(spoken)}
        quoted = " ".join(re.findall(r"`[^`]*`|\w+(?:(?:\.|::)\w+)+|\w+\(", self.text))
        marked = {token.decode() for token in tokens_in(quoted.encode())}
        self.names = [token for token in dict.fromkeys(tokens) if token in marked or _is_identifier(token)][:MOST_TERMS]


def _is_identifier(token: str) -> bool:
    return "_" in token or (token[1:] != token[1:].lower() and not token.isupper())


def _requested(plain: list[str]) -> str:
    """In "how are tests found" they are the subject, not the place to look, and "test client" is a thing."""
    meant = [word for word in plain if word not in _FILLERS and (words(word) or word in _LEAD_INS)]
    for category, telling in _REQUESTS.items():
        asking = telling.split()
        if len(meant) > 1 and meant[0] in asking and plain[0] != "how":
            if meant[0] != "test" or meant[1] in _LEAD_INS:
                return category
        elif len(meant) > 1 and meant[-1] in asking and (meant[-1].endswith("ed") or len(meant) == len(plain)):
            return category
    return ""
