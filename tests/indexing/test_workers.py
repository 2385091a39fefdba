import os
import sys
from concurrent.futures import Executor, Future
from zlib import crc32

import psutil
import pytest

from lodemap.indexing import index as index_module
from lodemap.indexing import intake, pool


def test_spawned_workers_give_the_same_index(make_project, open_index, contents, fresh, many_files, monkeypatch):
    project = make_project(many_files())
    expected = fresh(project)
    monkeypatch.setattr(pool, "can_fork", lambda: False)
    # A worker must not import the project's own modules, wherever it is started.
    project.write({"signal.py": "raise SystemExit", ".gitignore": "signal.py\n.gitignore"})
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    before, seen = set(psutil.Process().children()), set()
    index = open_index(project)
    index.sync(lambda *_: seen.update(child for child in psutil.Process().children() if "-P" in child.cmdline()))
    assert contents(index)["postings"] == expected["postings"]
    assert seen - before
    assert set(psutil.Process().children()) <= before


def test_where_no_process_can_start_files_are_parsed_in_place(make_project, open_index, monkeypatch):
    monkeypatch.setattr(pool, "can_fork", lambda: False)
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert open_index(make_project({"a.py": "a = 1\n"})).snapshot().keys("=") == ["=a"]


def test_an_executor_needs_no_access_to_the_project(make_project, open_index, contents, fresh, many_files):
    project = make_project(many_files())
    hidden = project.root.with_name("hidden")

    class Elsewhere(Executor):
        calls = 0

        def submit(self, function, *arguments):
            self.calls += 1
            project.root.rename(hidden)
            (future := Future()).set_result(function(*arguments))
            hidden.rename(project.root)
            return future

    index, executor = open_index(project), Elsewhere()
    assert index.sync(executor=executor).parsed == 60
    assert executor.calls > 1
    assert contents(index) == fresh(project)


def test_a_dask_cluster_gives_the_same_index(make_project, open_index, contents, fresh, many_files):
    from distributed import Client

    project = make_project(many_files())
    index = open_index(project)
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as client:
        assert index.sync(executor=client.get_executor()).parsed == 60
        assert client.run(lambda: "tree_sitter_python" in sys.modules).popitem()[1]
    assert contents(index) == fresh(project)


def test_an_interrupted_build_resumes(make_project, open_index, many_files, monkeypatch):
    monkeypatch.setattr(intake, "_COMMIT_BYTES", 0)
    index, reports = open_index(make_project(many_files())), []

    def interrupt(done, total):
        reports.append(done)
        if done == 41:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.sync(interrupt)
    assert reports == list(range(1, 42))
    assert not index.exists()
    assert 20 <= index.sync().parsed <= 20 + len(index.snapshot().stubs("python"))


def test_other_work_can_use_workers():
    batches = [bytes([number]) for number in range(50)]
    assert sorted(pool.map_in_workers(crc32, batches, 2, None)) == sorted(map(crc32, batches))


@pytest.mark.skipif(sys.platform != "linux", reason="fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_read_a_snapshot(make_project, open_index):
    snapshot = open_index(make_project({"a.py": "a = 1\n"})).snapshot()
    if (pid := os.fork()) == 0:
        try:
            snapshot.reopen()
            os._exit(40 + len(snapshot.facts(snapshot.files_with("=a")[0]).definitions))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 42
    assert snapshot.keys("=") == ["=a"]


def test_decoded_facts_are_dropped_between_questions_when_too_many(make_project, open_index, monkeypatch):
    monkeypatch.setattr(index_module, "MAX_CACHED_BYTES", 1)
    index = open_index(make_project({"a.py": "a = 1\n", "b.py": "b = 1\n"}))
    first = index.snapshot()
    facts = first.facts("a.py")
    first.facts("b.py")
    second = index.snapshot()
    assert first.facts("a.py") is facts
    assert (second.generation, second.weight) == (first.generation, 0)
