import sys

import pytest

from lodemap.indexing.index import Index


@pytest.fixture
def open_index():
    opened = []

    def open_index(project):
        opened.append(Index(str(project.root)))
        return opened[-1]

    yield open_index
    for index in opened:
        index.close()


@pytest.fixture
def contents():
    """Everything that a question can learn from an index, once synced."""

    def contents(index):
        index.sync()
        snapshot = index.snapshot()
        return {
            "files": list(snapshot.all_files),
            "languages": list(snapshot.languages.items()),
            "left out": (snapshot.skipped, snapshot.ignored, snapshot.problems),
            "configs": {path: snapshot.config_text(path) for path in snapshot.configs},
            "facts": {path: [d.row() for d in snapshot.facts(path).definitions] for path in snapshot.languages},
            "postings": {key: snapshot.files_with(key) for key in snapshot.keys("")},
            "stubs": [snapshot.stubs(family) for family in ("python", "go", "ecmascript")],
        }

    return contents


@pytest.fixture
def fresh(contents, tmp_path_factory):
    """The contents of an index that is built now, in a home of its own."""

    def fresh(project):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LODEMAP_HOME", str(tmp_path_factory.mktemp("fresh")))
            index = Index(str(project.root))
            try:
                return contents(index)
            finally:
                index.close()

    return fresh


@pytest.fixture
def many_files():
    """Enough Python for several batches."""

    def many_files(count=60, salt=""):
        body = "".join(f"def f{n}(a):\n    return f{n + 1}(a).m{n}\n" for n in range(5))
        padding = repr("x" * 14_000)
        return {f"p{n % 5}/m{n}.py": f"def only{n}{salt}(): pass\n{body}{padding}\n" for n in range(count)}

    return many_files


@pytest.fixture(params=["sweep", "inotify"])
def open_following(request, open_index, monkeypatch):
    """Opens an index that learns of changes in each of the two ways. No background thread gets there first."""
    if request.param == "sweep":
        return open_index
    if sys.platform != "linux":
        pytest.skip("inotify")
    monkeypatch.setattr("lodemap.indexing.watching.Watcher._run", lambda self: None)

    def open_watched(project):
        index = open_index(project)
        if index.watch().method != "inotify":
            pytest.skip(index.watcher.method)
        index.sync()
        index.sync()
        return index

    return open_watched
