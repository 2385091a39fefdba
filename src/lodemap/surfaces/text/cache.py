"""Cached answers as text."""

from collections.abc import Iterator

from lodemap.operations.recall.cache import Cached, CacheLookup

_LONGEST_SUGGESTION = 600


def suggestion_lines(entry: Cached, longest: int = _LONGEST_SUGGESTION) -> Iterator[str]:
    """An answer to a question other than the one asked, so always under its own."""
    yield f"Q: {' '.join(entry.question.split())}"
    yield from (f"  {line}".rstrip() for line in entry.answer[:longest].splitlines())
    if len(entry.answer) > longest:
        yield "  ... `cache get` with this question shows the rest"


def cache_put(entry: Cached) -> Iterator[str]:
    if entry.cites:
        yield f"Cached until one of these changes: {', '.join(entry.cites)}"
    else:
        yield "Cached. It cites no file, so it will not expire."


def cache_get(answer: CacheLookup) -> Iterator[str]:
    for entry in answer.results:
        yield from entry.answer.splitlines()
        yield f"(cached {entry.created[:10]}; " + (
            f"unchanged: {', '.join(entry.cites)})" if entry.cites else "cites no file)"
        )
    yield from answer.notes
    if answer.suggestions:
        yield "Similar questions, which may mean something else:"
    for entry in answer.suggestions:
        yield from suggestion_lines(entry)
