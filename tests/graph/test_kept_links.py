"""After any edits, what the graph keeps of a file is what linking it again would give."""

import re
from pathlib import Path

import pytest
from editing import Editor
from oracle import Oracle, contents
from support import FAMILIES, sample, split_files

from lodemap.graph.cache import GraphCache
from lodemap.graph.project import Graph
from lodemap.operations.graphs import graph_of, watched_passes
from lodemap.resolve.namespaces import Namespaces

STEPS = 24
_, *_CASES = re.split(r"^=== (.*)\n", Path(__file__).with_name("far_edits.txt").read_text("utf-8"), flags=re.MULTILINE)
FAR_EDITS = dict(zip(_CASES[::2], _CASES[1::2], strict=True))


def link_whole(project):
    """The graph's cache, and the files that it lacked."""
    session = project.session()
    graph = graph_of(session)
    graph.linked.clear()
    graph.link(session.snapshot.languages)
    return session.keep(GraphCache, None), set(graph.linked)


def new_graph(project):
    session = project.session()
    empty = GraphCache(str(project.root / "nowhere"))
    empty.save = lambda: None
    return Graph(session.snapshot, watched_passes(session), empty)


def differences(project):
    """What the kept graph has too much or too little, by file."""
    session = project.session()
    paths = list(session.snapshot.languages)
    kept, fresh = contents(graph_of(session), paths), contents(new_graph(project), paths)
    return {path: kept[path] ^ fresh[path] for path in paths if kept[path] != fresh[path]}


@pytest.mark.parametrize("family", FAMILIES)
def test_the_kept_graph_equals_a_new_one_after_random_edits(make_project, family, monkeypatch):
    monkeypatch.setattr("lodemap.graph.reads.LARGE_BUNDLE", 40)
    originals = sample(family)
    project = make_project(originals)
    editor = Editor(project, originals, seed=3)
    oracle, history, languages = Oracle(), [], None
    for step in range(STEPS):
        history.append(editor.edit() if step % 8 else editor.undo(""))
        snapshot = project.session().snapshot
        cache, linked = link_whole(project)
        suspects = oracle.move_to(snapshot)
        assert linked <= suspects or languages != set(snapshot.languages.values()), history
        assert (oracle.wrong_edges(cache), oracle.lost_reads(cache)) == ([], []), history
        assert differences(project) == {}, history
        languages = set(snapshot.languages.values())


def outright_edges(graph, paths):
    def edges(_, records):
        return sorted((to, *row[:3], kinds[row[3]]) for _, to, kinds, rows in records for row in rows)

    return graph.summaries_of_edges(paths, edges, outright=True)


@pytest.mark.parametrize("family", FAMILIES)
def test_outright_edges_stay_fresh_and_include_every_edge_to_a_file(make_project, family, monkeypatch):
    monkeypatch.setattr("lodemap.graph.reads.LARGE_BUNDLE", 10)
    originals = sample(family)
    project = make_project(originals)
    editor = Editor(project, originals, seed=5)
    for _ in range(STEPS // 3):
        editor.edit()
        session = project.session()
        paths, fresh = list(session.snapshot.languages), new_graph(project)
        outright = outright_edges(graph_of(session), paths)
        assert outright == outright_edges(fresh, paths)
        to_files = {(path, edge[0], edge[3]) for path in paths for edge in outright[path] if not edge[2]}
        assert to_files == {(e.source.path, e.target.path, e.line) for e in fresh.edges(paths) if not e.target.number}


def test_a_cache_outside_the_memo_is_found_out(make_project, monkeypatch):
    user = "from pet import speak\nspeak()\n"
    project = make_project({"pet.py": "def speak(): ...\n", "a.py": user, "b.py": user})
    known, member = {}, Namespaces.member

    def cached_member(self, module, name, space, file):
        return known.get((self, name)) or known.setdefault((self, name), member(self, module, name, space, file))

    monkeypatch.setattr(Namespaces, "member", cached_member)
    oracle = Oracle()
    oracle.move_to(project.session().snapshot)
    assert oracle.lost_reads(link_whole(project)[0]) == ["b.py"]


@pytest.mark.parametrize("backwards", [False, True], ids=["made", "undone"])
@pytest.mark.parametrize("case", FAR_EDITS)
def test_an_edit_reaches_a_file_that_does_not_name_what_was_edited(make_project, case, backwards):
    """In far_edits.txt, «old|new» is the edit. A file that is nothing else comes or goes."""
    files = split_files(FAR_EDITS[case])
    (far,) = [path for path in files if "far." in path.lower()]
    (edited,) = [path for path in files if "«" in files[path]]
    project = make_project({path: text for path, text in files.items() if path != edited})
    seen = []
    for side in (r"\2", r"\1") if backwards else (r"\1", r"\2"):
        text = re.sub(r"«(.*)\|(.*)»", side, files[edited], flags=re.DOTALL)
        project.write({edited: text})
        if not text.strip():
            (project.root / edited).unlink()
        assert differences(project) == {}
        graph = graph_of(project.session())
        seen.append([(edge.target.path, edge.target.name, edge[2:]) for edge in graph.outgoing(*graph.nodes(far))])
    assert seen[0] != seen[1]
