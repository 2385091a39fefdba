"""Definitions that nothing refers to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lodemap.operations.filters import path_filter
from lodemap.operations.results import DEFAULT_LIMIT, Page, page
from lodemap.operations.session import Session
from lodemap.orient.stored import Reader, stored
from lodemap.resolve.excerpts import Symbol
from lodemap.syntax.facts import EXPORTED, FILE_LOCAL, FUNCTION_KINDS, PRIVATE

if TYPE_CHECKING:
    from lodemap.graph.model import Node

_ALWAYS_IMPORTABLE = ("pyproject.toml", "setup.py", "setup.cfg", "go.mod")
_EXPORTS_ARE_MARKED = ("ecmascript", "jvm")


def unused(
    session: Session,
    *,
    public: bool = False,
    limit: int = DEFAULT_LIMIT,
    path: str | None = None,
    no_tests: bool = False,
) -> Page[Symbol]:
    """Functions, types and constants of production code that nothing refers to.

    Left out: entry points, handlers, a library's public API, overrides, and any name that an unresolved site, a string,
    a template or the docs might mean.

    Args:
        public: Also list a library's public API.
        no_tests: As for any list, though this one never has test code.
    """
    snapshot = session.snapshot
    found, exempt = stored(
        session.index.folder,
        snapshot,
        ("unused", public, session.compiled_version),
        lambda read: _make(session, read, public),
    )
    accepts = path_filter(session.root, path)
    rows = [row for row in found if accepts(row.path)]
    notes = ["Reflection or code outside the project may still use these." if rows else "Nothing unused was found."]
    if exempt:
        notes.append("A library's public API is left out; `public` includes it.")
    return page(rows, limit, notes)


def _make(session: Session, read: Reader, public: bool) -> tuple[list[Symbol], bool]:
    from lodemap.graph.unused import find_unused
    from lodemap.languages import LANGUAGES
    from lodemap.operations.graphs import graph_of
    from lodemap.operations.orient.inputs import survey_of
    from lodemap.operations.symbols import described
    from lodemap.orient.entry_points import find_entry_points
    from lodemap.orient.routes import find_routes
    from lodemap.orient.routes.values import Values
    from lodemap.orient.tree import is_inside

    snapshot, graph = session.snapshot, graph_of(session)
    survey = survey_of(snapshot.all_files, read)
    entries = find_entry_points(survey, snapshot)
    starts = {(entry.path, entry.line) for entry in entries}
    programs = [entry.path for entry in entries if not entry.what.startswith("library")]
    # Whatever a Python distribution or a Go module holds can be imported, whether or not it has programs too.
    libraries = {m.folder for m in survey.manifests if m.library or (m.name and m.path.endswith(_ALWAYS_IMPORTABLE))}
    packages = sorted({"", *survey.packages}, key=len, reverse=True)
    crates = [path for path in survey.product if path.rpartition("/")[2] == "lib.rs"]
    libraries.update(next(package for package in packages if is_inside(path, package)) for path in crates)
    is_application = {p: p not in libraries and any(is_inside(path, p) for path in programs) for p in packages}
    spared = []

    def is_exempt(node: Node) -> bool:
        if (node.path, node.line) in starts:
            return True
        if public or is_application[next(package for package in packages if is_inside(node.path, package))]:
            return False
        if _is_public(node, LANGUAGES[snapshot.languages[node.path]].family in _EXPORTS_ARE_MARKED):
            spared.append(node)
            return True
        return False

    definitions = [graph.definition(node) for node in find_unused(graph, snapshot, read, is_exempt)]
    handlers = (
        {
            route.handler.definition
            for _, route in find_routes(Values(session.linker, survey, read, production_only=True))
        }
        if definitions
        else set()
    )
    handlers.update([handler.outer for handler in handlers if handler])
    return described(session, [d for d in definitions if d not in handlers]), bool(spared)


def _is_public(node: Node, needs_export: bool) -> bool:
    if node.flags & (PRIVATE | FILE_LOCAL) or (node.path.endswith(".go") and "/internal/" in f"/{node.path}"):
        return False
    if node.owner is None or node.owner.kind == "namespace":
        return not needs_export or bool(node.flags & EXPORTED)
    # A private class's objects may still be handed out, so only a function hides what it holds.
    return node.owner.kind not in FUNCTION_KINDS
