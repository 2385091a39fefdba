"""The simplest way to know what a file's links depend on: link it alone, and note all that is asked of the index."""

from collections.abc import Mapping
from math import inf
from unittest.mock import patch

from lodemap.catalogue import LANGUAGES
from lodemap.frameworks import loading
from lodemap.graph.records import link_whole
from lodemap.graph.watched import WatchedSources
from lodemap.resolve.links import Linker
from lodemap.resolve.resolver import Resolver

ANSWERS = {
    "content": lambda snapshot, path: snapshot.content_hash(path),
    "files with": lambda snapshot, key: list(snapshot.files_with(key)),
    "has": lambda snapshot, listing, path: path in getattr(snapshot, listing),
    "all": lambda snapshot, listing: list(getattr(snapshot, listing)),
}


class Listing(Mapping):
    def __init__(self, tracker, name):
        self.ask, self.name, self.paths = tracker.ask, name, getattr(tracker.snapshot, name)

    def __getitem__(self, path):
        self.ask("has", self.name, path)
        return self.paths[path]

    def __iter__(self):
        return iter(self.ask("all", self.name))

    def __len__(self):
        return len(self.ask("all", self.name))


class Tracker:
    """Stands in for a snapshot."""

    def __init__(self, snapshot):
        self.snapshot, self.answers = snapshot, {}
        self.root, self.stubs, self.links = snapshot.root, snapshot.stubs, snapshot.links
        self.sibling_packages, self.can_meet = snapshot.sibling_packages, snapshot.can_meet
        self.languages, self.configs = Listing(self, "languages"), Listing(self, "configs")
        self.libraries = snapshot.libraries
        self.own_copies = snapshot.emptied()

    def ask(self, kind, *arguments):
        answer = self.answers[kind, *arguments] = ANSWERS[kind](self.snapshot, *arguments)
        return answer

    def facts(self, path):
        self.ask("content", path)
        return (self.own_copies if path in self.snapshot.languages else self.snapshot).facts(path)

    def files_with(self, key):
        return self.ask("files with", key)

    def config_text(self, path):
        self.ask("content", path)
        return self.snapshot.config_text(path)


class Alone:
    """One file, linked by a resolver that has seen no other."""

    def __init__(self, snapshot, path):
        tracker = Tracker(snapshot)
        sources = WatchedSources(tracker)
        resolver = Resolver(sources, loading, memo=sources.new_memo())
        families = {LANGUAGES[language].family for language in snapshot.languages.values()}
        for name in families.union(name for name, language in LANGUAGES.items() if language.family in families):
            _ = resolver.rules[name].frameworks  # the graph starts afresh when they change
        sources.reads.log.clear()
        with patch("lodemap.graph.reads.LARGE_BUNDLE", inf):  # a large one keeps the questions about the file itself
            (self.edges, _, self.reads), _ = link_whole(Linker(resolver), path, lambda _: False)
        self.answers = tracker.answers

    def holds_in(self, snapshot):
        return all(ANSWERS[kind](snapshot, *rest) == answer for (kind, *rest), answer in self.answers.items())


class Oracle:
    def __init__(self):
        self.files = {}

    def move_to(self, snapshot):
        """Gives the files that had to be linked again."""
        kept = {path: file for path, file in self.files.items() if file.holds_in(snapshot)}
        self.files = {path: kept.get(path) or Alone(snapshot, path) for path in snapshot.languages}
        return self.files.keys() - kept.keys()

    def lost_reads(self, cache):
        """The files for which the graph has not recorded all that they ask when linked alone."""
        return [path for path, file in self.files.items() if not _set(file.reads) <= _set(cache.proven[path][2])]

    def wrong_edges(self, cache):
        return [path for path, file in self.files.items() if file.edges != cache.proven[path][0]]


def _set(reads):
    return set(memoryview(b"".join(reads)).cast("I"))


def contents(graph, paths):
    """All that the graph knows, by file: its nodes, its open names and its edges, guesses and dispatch included."""
    found = {path: set() for path in paths}
    nodes = list(graph.all_nodes(paths))
    for edge in graph.edges_to(nodes, guesses=True):
        found[edge.source.path].add((edge.target.path, edge.source.number, edge.target.number, *edge[2:]))
    for node in nodes:
        found[node.path].add((node.number, node.index, node.name, node.line, node.flags))
    return {path: found[path] | graph.open_names(path) for path in paths}
