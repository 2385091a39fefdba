"""Every operation's name and home. Nothing here imports an operation until it is asked for."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal


class Operation:
    """Where an operation is declared. Its function is named like its command, with `_` between the words."""

    __slots__ = ("aliases", "for_agents", "group", "method", "module", "name", "scope", "writes")

    def __init__(
        self,
        name: str,
        group: str,
        module: str,
        *,
        method: str | None = None,
        aliases: tuple[str, ...] = (),
        writes: bool = False,
        for_agents: bool = True,
        scope: Literal["each", "one", "folder"] = "each",
    ) -> None:
        self.name = name
        self.group = group
        self.module = module if "." in module else f"lodemap.operations.{group}.{module}"
        self.method = method or name.replace("-", "_").replace(" ", "_")
        self.aliases = aliases
        self.writes = writes  # changes something that a question would not
        self.for_agents = for_agents  # may be called through MCP
        self.scope = scope  # in a workspace: asked of each repository, of a named one, or of the folder itself

    def load(self) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(import_module(self.module), self.method)
        return function


OPERATIONS = (
    Operation("index", "index", "indexing", aliases=("sync",)),
    Operation("index-file", "index", "indexing", scope="one"),
    Operation("status", "index", "status", aliases=("stats",)),
    Operation("watch", "index", "watch", for_agents=False, scope="one"),
    Operation("projects", "index", "projects", writes=True, for_agents=False, scope="folder"),
    Operation("config", "index", "config", writes=True, for_agents=False, scope="folder"),
    Operation("explore", "find", "explore"),
    Operation("search", "find", "search"),
    Operation("grep", "find", "grep"),
    Operation("def", "find", "definitions", method="definition"),
    Operation("source", "find", "definitions"),
    Operation("outline", "find", "definitions"),
    Operation("files", "find", "files"),
    Operation("match", "find", "match"),
    Operation("callers", "follow", "links"),
    Operation("callees", "follow", "links"),
    Operation("refs", "follow", "links"),
    Operation("implementers", "follow", "hierarchy"),
    Operation("supertypes", "follow", "hierarchy"),
    Operation("impact", "follow", "impact"),
    Operation("trace", "follow", "trace"),
    Operation("cycles", "follow", "cycles"),
    Operation("changes", "follow", "changes"),
    Operation("map", "orient", "codemap", aliases=("onboard",)),
    Operation("tour", "orient", "tour"),
    Operation("architecture", "orient", "architecture"),
    Operation("routes", "orient", "routes"),
    Operation("unused", "orient", "unused"),
    Operation("query", "orient", "query"),
    Operation("view", "orient", "view", writes=True, scope="one"),
    Operation("context", "recall", "context"),
    Operation("remember", "recall", "memories", writes=True, scope="one"),
    Operation("recall", "recall", "memories"),
    Operation("forget", "recall", "memories", writes=True, scope="one"),
    Operation("cache put", "recall", "cache", writes=True, scope="one"),
    Operation("cache get", "recall", "cache"),
    Operation("migrate", "recall", "migrate", writes=True, for_agents=False),
    Operation("export calls", "connect", "calls", scope="one"),
    Operation("export memories", "connect", "transfer", scope="one"),
    Operation("export scip", "connect", "scip", writes=True, for_agents=False, scope="one"),
    Operation("import memories", "connect", "transfer", writes=True, scope="one"),
    Operation("import scip", "connect", "scip", writes=True, scope="one"),
)


def find(name: str, among: tuple[Operation, ...] = OPERATIONS) -> Operation | None:
    return next((operation for operation in among if name == operation.name or name in operation.aliases), None)
