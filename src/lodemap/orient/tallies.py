"""What `Usage` needs of each file, as plain data. The graph keeps it, so after an edit only a few are made again."""

from __future__ import annotations

import marshal
from array import array
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lodemap.catalogue import conventions_of
from lodemap.files.roles import is_test_module
from lodemap.graph.model import Node
from lodemap.graph.project import NumberedEdges
from lodemap.resolve.excerpts import line_span
from lodemap.resolve.links import Linker
from lodemap.resolve.roles import Role
from lodemap.syntax.facts import CLASS_KINDS, FUNCTION_KINDS, NAMESPACE_KINDS, PARTIAL, TYPE_KINDS

# For each file that a file uses: on how many lines, the first of those, and the numbers of the nodes that it uses,
# with the definitions around them: the top-level ones, and the others.
Tally = dict[str, tuple[int, int, tuple[int, ...], tuple[int, ...]]]


class Outline(NamedTuple):
    """One file's nodes, by their numbers."""

    lines: int
    tests: frozenset[int]
    namespaces: frozenset[int]  # many files declare one, and to name it is to use none of them
    owners: bytes  # an array of each node's owner, or 0
    is_top_level: bytes  # one byte for each node
    top_level: bytes  # marshalled: what each such `Node` is made from, by its number
    types: dict[str, int]  # the top-level ones, by name
    attached: list[tuple[int, str, int]]  # what is declared away from its type: the type's name, and its own lines


def size(node: Node) -> int:
    return node.end_line - node.line + 1


def outline_of(nodes: list[Node]) -> Outline:
    tests = _inline_tests(nodes)
    product = [node for node in nodes if node.number not in tests]
    namespaces = _namespaces(product)
    tops = [
        node
        for node in product[1:]
        if node.kind not in NAMESPACE_KINDS and node not in namespaces
        if node.owner is None or node.owner.kind in NAMESPACE_KINDS or node.owner in namespaces
    ]
    rows = {n.number: (n.index, n.name, n.kind, n.line, n.end_line, n.flags) for n in tops}
    return Outline(
        lines=nodes[0].end_line,
        tests=tests,
        namespaces=frozenset(node.number for node in namespaces),
        owners=array("I", [node.owner.number if node.owner else 0 for node in nodes]).tobytes(),
        is_top_level=bytes([node.number in rows for node in nodes]),
        top_level=marshal.dumps(rows),
        types={node.name: node.number for node in tops if node.kind in TYPE_KINDS and node.kind != "impl"},
        attached=[(node.number, name, size(node)) for node in tops if (name := _type_extended_by(node))],
    )


def tally_of(user: str, records: Iterable[NumberedEdges], outline: Callable[[str], Outline]) -> Tally:
    """A line counts once for each file that it names; an import of a whole package, once in all."""
    tally: Tally = {}
    counted: set[int] = set()
    whole_files = []
    own_tests, headers = outline(user).tests, _headers_like(user)
    for _, used, kinds, rows in records:
        # A header declares what is implemented elsewhere.
        if used == user or _is_source_for(headers, used):
            continue
        its = outline(used)
        lines, targets = [], set()
        for source, target, line, kind in rows:
            role, _, via, _ = kinds[kind]
            if role == Role.OVERRIDE or via == "key" or source in own_tests or target in its.tests:
                continue
            if not target:
                whole_files.append((used, line))
            elif target not in its.namespaces:
                lines.append(line)
                targets.add(target)
        if lines:
            tally[used] = (len(set(lines)), lines[0], *_with_owners(targets, its))
            counted.update(lines)
    for used, line in whole_files:
        if line not in counted:
            counted.add(line)
            weight, first_line, tops, inner = tally.get(used, (0, line, (), ()))
            tally[used] = (weight + 1, first_line, tops, inner)
    return tally


def imports_of(linker: Linker, user: str) -> tuple[int, Tally]:
    """A file's number of lines, and the tally of its imports alone."""
    facts = linker.resolver.facts(user)
    by_line = {facts.line_of(at): used for used, at in reversed(linker.imported_files(facts).items())}
    headers = _headers_like(user)
    tally: Tally = {used: (1, line, (), ()) for line, used in by_line.items() if not _is_source_for(headers, used)}
    return line_span(facts.definitions[0])[1], tally


def _with_owners(targets: Iterable[int], outline: Outline) -> tuple[tuple[int, ...], tuple[int, ...]]:
    owners = memoryview(outline.owners).cast("I")
    found: set[int] = set()
    for number in targets:
        while number and number not in found and number not in outline.namespaces:
            found.add(number)
            number = owners[number]
    tops = tuple(filter(outline.is_top_level.__getitem__, found))
    return tops, tuple(found.difference(tops))


def _type_extended_by(node: Node) -> str:
    """The name of the type that a top-level node adds to, as a method in Go does."""
    return node.name if node.kind == "impl" else "" if node.kind in TYPE_KINDS else node.name.rpartition(".")[0]


def _inline_tests(nodes: list[Node]) -> frozenset[int]:
    """The numbers of a file's tests. Their module counts too, as it holds their imports."""
    if not is_test_module(nodes[0].path, "tests."):  # the language keeps its tests apart
        return frozenset()
    return frozenset(
        node.number for node in nodes if is_test_module(node.path, node.name + "." * (node.kind in NAMESPACE_KINDS))
    )


def _namespaces(nodes: list[Node]) -> set[Node]:
    """In a language with no word for one, it is a trait, or a class around others, to which a file adds no method."""
    with_types = {node.owner for node in nodes if node.kind in CLASS_KINDS}
    with_methods = {node.owner for node in nodes if node.kind in FUNCTION_KINDS}
    reopened = (node for node in nodes if node.flags & PARTIAL and node not in with_methods)
    wrappers = {node for node in reopened if node.kind == "trait" or node in with_types}
    return wrappers.union(node for node in nodes if node.kind == "namespace")


def _headers_like(path: str) -> tuple[str, ...]:
    """The extensions of its language's headers, if the file is one."""
    headers = conventions_of(path).headers
    return headers if path.endswith(headers) else ()


def _is_source_for(headers: tuple[str, ...], path: str) -> bool:
    """A header that names what such a file defines does not depend on that file."""
    return bool(headers) and conventions_of(path).headers == headers and not path.endswith(headers)
