"""Structural search with tree-sitter queries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

import regex
from tree_sitter import Node, Parser, Query, QueryCursor, QueryError

from lodemap.errors import UsageError
from lodemap.files.roles import reading_order
from lodemap.languages import LANGUAGES
from lodemap.languages.loading import lowering_of
from lodemap.operations.deadline import Deadline
from lodemap.operations.filters import path_filter
from lodemap.operations.find.hits import TIME_LIMIT, Hit, compile_regex, stopped, within
from lodemap.operations.results import DEFAULT_LIMIT, Page
from lodemap.operations.session import Session
from lodemap.resolve.excerpts import decode, shorten

_STRING_OR_COMMENT = r'"(?:\\.|[^"\\])*"|;[^\n]*'
_PREDICATE = regex.compile(rf"{_STRING_OR_COMMENT}|[#.](?P<name>[\w.-]+[?!])")
_BUILT_IN = {"eq?", "not-eq?", "any-eq?", "any-not-eq?", "any-of?", "not-any-of?", "is?", "is-not?", "set!"}
_MATCHING = {"match?", "not-match?", "any-match?", "any-not-match?"}
_POSITION = regex.compile(r"row (\d+), column (\d+)")


def match(
    session: Session,
    query: str,
    *,
    language: str | None = None,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
    timeout: float = TIME_LIMIT,
) -> Page[Hit]:
    """Syntax that matches a tree-sitter query, one result for each captured node.

    Args:
        query: Such as '(call function: (identifier) @f (#eq? @f "eval"))'. Captures that start with _ are not shown.
        language: Only files of this language. By default, of every language whose grammar accepts the query.
        timeout: Stop after this many seconds.
    """
    if language is not None and language not in LANGUAGES:
        raise UsageError(f"Unknown language {language!r}. Choose from {', '.join(LANGUAGES)}.")
    snapshot = session.snapshot
    accepts = path_filter(session.root, path, no_tests)
    files = {file: name for file, name in snapshot.languages.items() if language in (None, name) and accepts(file)}
    queries = _compile(query, sorted(set(files.values())))
    paths = sorted((file for file, name in files.items() if name in queries), key=reading_order)
    deadline = Deadline(timeout)
    hits: list[Hit] = []
    total, notes = 0, []
    for done, file in enumerate(paths):
        session.progress("Matching", done, len(paths))
        source = snapshot.source(file)
        if source is None:
            continue
        lowering = lowering_of(files[file])
        root = Parser(lowering.grammar).parse(source).root_node
        try:
            captured = sorted(set(_captures(queries[files[file]], root, deadline)))
        except TimeoutError:
            notes.append(stopped(timeout, file, done, len(paths)))
            break
        total += len(captured)
        for start, end, capture in captured[: limit - len(hits)]:
            facts = snapshot.facts(file)
            text = shorten(" ".join(decode(source[start : min(end, start + 2000)]).split()))
            hits.append(Hit(file, facts.line_of(start), facts.column_of(start), within(facts, start), text, capture))
    if not total and not notes:
        notes.append(f"No match in {len(paths):,} files.")
    return Page(hits, total, notes)


def _compile(query: str, languages: list[str]) -> dict[str, Query]:
    """The query for each language whose grammar accepts it."""
    stoppable = _PREDICATE.sub(_take_over, query)
    queries: dict[str, Query] = {}
    faults: dict[str, list[str]] = {}
    for language in languages:
        try:
            queries[language] = Query(lowering_of(language).grammar, stoppable)
        except QueryError as error:
            fault = _POSITION.sub(lambda at: f"line {int(at[1]) + 1}, column {int(at[2]) + 1}", str(error))
            faults.setdefault(fault.replace("EOF", "end of the query: a bracket is not closed"), []).append(language)
    if faults and not queries:
        causes = "; ".join(f"{fault} ({', '.join(names)})" for fault, names in faults.items())
        raise UsageError(f"The query is not valid. {causes}.")
    if any(not compiled.capture_count for compiled in queries.values()):
        raise UsageError("The query captures nothing. Put @name after the node to show, as in (identifier) @name.")
    return queries


def _take_over(found: regex.Match[str]) -> str:
    """Respell `#match?` as `#Match?`, which tree-sitter hands to us: its own would run a regex with no time limit."""
    name = found["name"]
    if name is None or name in _BUILT_IN:
        return found[0]
    if name not in _MATCHING:
        raise UsageError(f"Unknown predicate #{name}. Use one of #{', #'.join(sorted(_BUILT_IN | _MATCHING))}.")
    return found[0].replace("match?", "Match?")


def _captures(query: Query, root: Node, deadline: Deadline) -> Iterator[tuple[int, int, str]]:
    def matches(
        predicate: str,
        args: list[tuple[str, Literal["capture", "string"]]],
        pattern_index: int,
        captures: dict[str, list[Node]],
    ) -> bool:
        if [kind for _, kind in args] != ["capture", "string"]:
            raise UsageError(f"#{predicate.lower()} takes a capture and a quoted regular expression.")
        pattern = compile_regex(args[1][0])
        texts = (decode(node.text or b"") for node in captures.get(args[0][0], ()))
        agreed = (bool(pattern.search(text, timeout=deadline.remaining())) != ("not-" in predicate) for text in texts)
        return any(agreed) if predicate.startswith("any-") else all(agreed)

    found = QueryCursor(query).matches(root, matches, lambda _: deadline.passed())
    deadline.remaining()
    for _, captures in found:
        shown = [name for name in captures if not name.startswith("_")] or captures
        yield from ((node.start_byte, node.end_byte, name) for name in shown for node in captures[name])
