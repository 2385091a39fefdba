"""Makes the page that `view` writes: its data, styles and scripts in one file."""

from __future__ import annotations

import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Collection
from importlib.resources import files
from string import Template
from typing import Any

from lodemap.orient.answers import Connection
from lodemap.orient.layers import Weights, between_modules, layers_of
from lodemap.orient.modules import Module, short_names, split_into_modules
from lodemap.orient.services import drawn_ends
from lodemap.orient.usage import Usage
from lodemap.resolve.roles import CALLING_ROLES, Role

_Symbol = tuple[int, str, str, int, int]  # its file's number, its name and kind, and its first and last line
_Link = tuple[int, int, int, int]  # from and to a symbol's position, on a line, and 1 for a call


def build_page(
    name: str,
    usage: Usage,
    packages: Collection[str],
    connections: list[Connection],
    read: Callable[[str], str] | None,
    has_symbols: bool,
    note: str,
) -> str:
    """Without `read` the page has no source, and `note` says why."""
    file_number = {path: position for position, path in enumerate(usage.paths)}
    symbols, links = _symbols_and_links(usage, file_number) if has_symbols else _files_and_links(usage, file_number)
    first_symbol = {symbol[0]: position for position, symbol in reversed(list(enumerate(symbols)))}
    data = {
        "files": [(first_symbol[number], read and read(path)) for path, number in file_number.items()],
        "symbols": symbols,
        "links": links,
        "note": note,
        "root": _Pictures(usage, packages, connections, file_number).of(name, usage.paths, usage.between_files),
    }
    here = files(__name__)
    return Template((here / "page.html").read_text("utf-8")).substitute(
        style=(here / "page.css").read_text("utf-8"),
        # Compressed, the project's text is a quarter of the size, and none of it can be taken for markup.
        data=b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 2)).decode(),
        library=(files("xstatic.pkg.d3") / "data" / "d3.js").read_text("utf-8"),
        script="\n".join((here / script).read_text("utf-8") for script in ("picture.js", "page.js")),
    )


def _symbols_and_links(usage: Usage, file_number: dict[str, int]) -> tuple[list[_Symbol], list[_Link]]:
    nodes = [node for path in usage.paths for node in usage.graph.nodes(path)]
    number = {node: position for position, node in enumerate(nodes)}
    symbols = [(file_number[n.path], n.name if n.index else n.path, n.kind, n.line or 1, n.end_line) for n in nodes]
    edges = (edge for edge in usage.edges if edge.role != Role.OVERRIDE)
    return symbols, [(number[e.source], number[e.target], e.line, int(e.role in CALLING_ROLES)) for e in edges]


def _files_and_links(usage: Usage, file_number: dict[str, int]) -> tuple[list[_Symbol], list[_Link]]:
    """Each file as its only symbol, with one link to each file that it uses."""
    symbols = [(number, path, "module", 1, usage.lines[path]) for path, number in file_number.items()]
    return symbols, [(file_number[a], file_number[b], usage.first_line(a, b), 0) for a, b in usage.between_files]


class _Pictures:
    """A picture for the project, and one inside each of its modules, down to the files."""

    def __init__(
        self, usage: Usage, packages: Collection[str], connections: list[Connection], file_number: dict[str, int]
    ) -> None:
        self.lines, self.packages, self.file_number = usage.lines, packages, file_number
        self.connections = [each._replace(path=drawn_ends(each, usage.lines)[0]) for each in connections]

    def of(self, label: str, paths: list[str], between_files: Weights) -> dict[str, Any]:
        modules = split_into_modules({path: self.lines[path] for path in paths}, self.packages)
        home = {path: module.path for module in modules for path in module.files}
        weights = between_modules(modules, between_files)
        sent: Counter[tuple[str, str]] = Counter()
        means: dict[tuple[str, str], list[str]] = {}
        for each in self.connections:
            if each.path in home and each.target_path in home and home[each.path] != home[each.target_path]:
                sent[ends := (home[each.path], home[each.target_path])] += each.sites
                means.setdefault(ends, []).append(each.by)
        # Who publishes an event does not depend on those who handle it.
        layer = layers_of(weights | Counter({ends: sent[ends] for ends in sent if set(means[ends]) != {"event"}}))
        apart = max(layer.values(), default=0) + 1  # the layer of modules with no dependencies
        place = {module.path: position for position, module in enumerate(modules)}
        inner: dict[str, dict[tuple[str, str], int]] = {module.path: {} for module in modules}
        for (user, used), weight in between_files.items():
            if home[user] == home[used]:
                inner[home[user]][user, used] = weight
        names = short_names(modules)
        return {
            "label": label,
            "lines": sum(self.lines[path] for path in paths),
            "modules": [
                self._part(names[module.path], module, inner[module.path]) | {"layer": layer.get(module.path, apart)}
                for module in modules
            ],
            "edges": [
                (place[user], place[used], weight, ", ".join(dict.fromkeys(means.get((user, used), ()))))
                for (user, used), weight in (weights | sent).most_common()
            ],
        }

    def _part(self, label: str, module: Module, between_files: Weights) -> dict[str, Any]:
        if len(module.files) > 1:
            return self.of(label, module.files, between_files)
        return {"label": label, "lines": self.lines[module.files[0]], "file": self.file_number[module.files[0]]}
