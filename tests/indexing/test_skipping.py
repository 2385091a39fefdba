"""One file can't take the index down, and what is skipped says why."""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from types import SimpleNamespace

import pytest

from lodemap.files import reading
from lodemap.indexing import batches, extraction, pool

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="FIFOs, signals and memory caps")


def skipped(index):
    index.sync()
    return index.snapshot().skipped


@linux_only
def test_each_kind_of_skipped_file_has_its_reason(make_project, open_index, monkeypatch):
    monkeypatch.setenv("LODEMAP_MAX_FILE_SIZE", "9000")
    project = make_project(
        {"ok.PY": "a = 1", "blob.py": "a\0b", "big.py": "#" * 9001, "app.js": "f(a);" * 1000, "<x>.py": ""}
    )
    (project.root / "link.py").symlink_to("ok.PY")
    os.mkfifo(project.root / "pipe.py")
    index = open_index(project)
    assert skipped(index) == {
        "<x>.py": "its name is not UTF-8, or starts with <",
        "app.js": "minified",
        "big.py": "larger than max_file_size (9,000 bytes)",
        "blob.py": "binary",
        "link.py": "not a regular file (symlinks are not followed)",
        "pipe.py": "not a regular file (symlinks are not followed)",
    }
    assert list(index.snapshot().languages) == ["ok.PY"]
    monkeypatch.setenv("LODEMAP_MAX_FILE_SIZE", "9001")
    assert index.sync().changed == ["big.py"]
    assert list(index.snapshot().languages) == ["big.py", "ok.PY"]


@pytest.fixture
def fake_grammar(tmp_path, monkeypatch):
    """Puts a module in the place of the JavaScript grammar, for workers of either kind."""

    def fake_grammar(code):
        package = tmp_path / "grammars/tree_sitter_javascript"
        package.mkdir(parents=True)
        (package / "__init__.py").write_text("from ._binding import *")
        (package / "_binding.py").write_text(code)
        monkeypatch.syspath_prepend(package.parent)
        return package.parent

    # A forked worker would inherit the real one, if this process had loaded it.
    monkeypatch.setattr(pool, "can_fork", lambda: False)
    return fake_grammar


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import os; os.abort()", "the parser crashed on it, or ran out of memory"),
        ("while True: pass", "parsing it takes over 1 s"),
        pytest.param("hoard = bytearray(2 << 30)", "parsing it takes too much memory", marks=linux_only),
        ("raise ValueError('odd')", "extraction failed (ValueError: odd)"),
    ],
)
def test_a_parser_that_fails_costs_only_its_file(make_project, open_index, fake_grammar, monkeypatch, code, reason):
    fake_grammar(code)
    monkeypatch.setattr(batches, "BASE_SECONDS", 0.6)
    project = make_project({"a.py": "a = 1\n", "bad.js": "x = 1\n", "z.py": "z = 1\n"})
    index = open_index(project)
    assert skipped(index)["bad.js"] == reason
    assert index.snapshot().keys("=") == ["=a", "=z"]


def test_a_crash_on_an_edit_does_not_end_the_command(make_project, fake_grammar):
    project = make_project({"a.py": "a = 1\n"})
    grammars = fake_grammar("import os; os.abort()")
    project.cli("index")
    project.write({"bad.js": "x = 1\n", "a.py": "b = 1\n"})
    assert "the parser crashed on it, or ran out of memory: bad.js" in project.cli(
        "status", env={"PYTHONPATH": str(grammars)}
    )
    assert project.json("def", "b")["total"] == 1


def test_a_crash_in_a_users_executor_costs_only_its_file(make_project, open_index, fake_grammar, many_files):
    fake_grammar("import os; os._exit(3)")
    index = open_index(make_project({**many_files(), "bad.js": "x = 1\n" * 5000}))
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        index.sync(executor=executor)
    assert len(index.snapshot().languages) == 60
    assert index.snapshot().skipped["bad.js"] == "the parser crashed on it, or ran out of memory"


def test_a_missing_grammar_names_its_extra(monkeypatch):
    language = extraction.LANGUAGES["zig"]._replace(grammar="tree_sitter_absent", syntax="absent:Absent")
    monkeypatch.setitem(extraction.LANGUAGES, "absent", language)
    outcome = extraction.examine("", 100, extraction.Job("a.zig", "absent", False, 1, b"x"))
    assert outcome.problem == "no absent grammar: install lodemap[languages]"


def test_monstrous_source_is_cut_short(make_project, open_index):
    monsters = {"nested.py": "x = " + "[" * 100_000 + "]" * 100_000, "chain.py": "x = a" + ".b()" * 50_000}
    index = open_index(make_project({**monsters, "ok.py": "def fine(): pass\n"}))
    snapshot = index.snapshot()
    assert snapshot.files_with("=fine") == ["ok.py"]
    assert snapshot.skipped == {}
    assert snapshot.problems == dict.fromkeys(monsters, "a statement is nested too deeply and was cut short")


MEDDLING = {
    "rewritten": lambda file: file.write_text("c = 1\n"),
    "grown": lambda file: file.write_text("b = 1\nc = 1\n"),
    "replaced": lambda file: (file.with_name("new").write_text("c = 1\n"), file.with_name("new").replace(file)),
    "removed": lambda file: file.unlink(),
    "a FIFO": lambda file: (file.unlink(), os.mkfifo(file)),
}


@linux_only
@pytest.mark.parametrize("moment", ["open", "fstat"])
@pytest.mark.parametrize("meddling", MEDDLING)
def test_a_file_that_changes_in_the_middle_of_its_read(
    make_project, open_following, contents, fresh, monkeypatch, meddling, moment
):
    project = make_project({"a.py": "a = 1\n"})
    index, file = open_following(project), project.root / "a.py"
    index.sync()
    project.write({"a.py": "b = 1\n"})
    time.sleep(0.06)  # its stamp is trusted now, so one that is taken too late would hide the change

    def meddle(*arguments):
        if moment == "open":
            MEDDLING[meddling](file)
        result = getattr(os, moment)(*arguments)
        if moment == "fstat":
            MEDDLING[meddling](file)
        time.sleep(0.06)
        return result

    with monkeypatch.context() as patch:
        patch.setattr(reading, "os", SimpleNamespace(**{**vars(os), moment: meddle}))
        index.sync()
    assert contents(index) == fresh(project)
    assert ("=c" in index.snapshot().keys("=")) == file.is_file()


def test_a_file_that_vanishes_or_changes_during_a_build(make_project, open_index, contents, fresh, many_files):
    project = make_project(many_files())
    index = open_index(project)

    def meddle(done, total):
        if done == 1:
            for number, path in enumerate(many_files()):
                (project.root / path).unlink() if number % 2 else project.write({path: f"x{number} = 1\n"})

    index.settings.set({"workers": 1})
    index.sync(meddle)
    assert "no such file" in index.snapshot().skipped.values()
    assert contents(index) == fresh(project)
    assert len(index.snapshot().languages) == 30
