"""Looks for many fixed words in a file at once, which `re` and a pass for each word do ten times as slowly."""

from collections.abc import Iterator

try:
    from ahocorasick_rs import BytesAhoCorasick

    _CAN_MATCH_AT_ONCE = True
except ImportError:  # Windows on ARM
    _CAN_MATCH_AT_ONCE = False


class Words:
    def __init__(self, *words: str) -> None:
        self._words, self._spellings = words, [word.encode(errors="replace") for word in words]
        self._matcher = BytesAhoCorasick(self._spellings) if _CAN_MATCH_AT_ONCE else None

    def found_in(self, source: bytes) -> set[str]:
        """Also as parts of longer words."""
        return {self._words[number] for number in self._numbers_in(source)}

    def _numbers_in(self, source: bytes) -> Iterator[int]:
        if self._matcher:
            return (number for number, _, _ in self._matcher.find_matches_as_indexes(source, overlapping=True))
        return (number for number, spelt in enumerate(self._spellings) if spelt in source)
