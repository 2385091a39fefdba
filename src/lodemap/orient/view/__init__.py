"""Makes the page that `view` writes: its data, styles and scripts in one file."""

from __future__ import annotations

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Collection
from importlib.resources import files
from string import Template
from typing import Any

from lodemap.orient.layers import Weights, between_modules, layers_of
from lodemap.orient.modules import Module, short_names, split_into_modules
from lodemap.orient.usage import Usage


def build_page(name: str, usage: Usage, packages: Collection[str], read: Callable[[str], str]) -> str:
    nodes = [node for path in usage.paths for node in usage.graph.nodes(path)]
    number = {node: position for position, node in enumerate(nodes)}
    file_number = {path: position for position, path in enumerate(usage.paths)}
    data = {
        "files": [(number[usage.graph.nodes(path)[0]], read(path)) for path in usage.paths],
        "symbols": [
            (file_number[node.path], node.name if node.index else node.path, node.kind, node.line or 1, node.end_line)
            for node in nodes
        ],
        "links": [
            (number[e.source], number[e.target], e.line, int(e.role in ("call", "new")))
            for e in usage.edges
            if e.role != "override"
        ],
        "root": _Pictures(usage, packages, file_number).of(name, usage.paths, usage.between_files),
    }
    here = files(__name__)
    return Template((here / "page.html").read_text("utf-8")).substitute(
        style=(here / "page.css").read_text("utf-8"),
        # Compressed, the project's text is a quarter of the size, and none of it can be taken for markup.
        data=b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode(), 2)).decode(),
        library=(files("xstatic.pkg.d3") / "data" / "d3.js").read_text("utf-8"),
        script="\n".join((here / script).read_text("utf-8") for script in ("picture.js", "page.js")),
    )


class _Pictures:
    """A picture for the project, and one inside each of its modules, down to the files."""

    def __init__(self, usage: Usage, packages: Collection[str], file_number: dict[str, int]) -> None:
        self.lines, self.packages, self.file_number = usage.lines, packages, file_number

    def of(self, label: str, paths: list[str], between_files: Weights) -> dict[str, Any]:
        modules = split_into_modules({path: self.lines[path] for path in paths}, self.packages)
        weights = between_modules(modules, between_files)
        layer = layers_of(weights)
        apart = max(layer.values(), default=0) + 1  # the layer of modules with no dependencies
        place = {module.path: position for position, module in enumerate(modules)}
        home = {path: module.path for module in modules for path in module.files}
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
            "edges": [(place[user], place[used], weight) for (user, used), weight in weights.most_common()],
        }

    def _part(self, label: str, module: Module, between_files: Weights) -> dict[str, Any]:
        if len(module.files) > 1:
            return self.of(label, module.files, between_files)
        return {"label": label, "lines": self.lines[module.files[0]], "file": self.file_number[module.files[0]]}
