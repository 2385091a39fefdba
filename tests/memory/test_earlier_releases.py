"""What earlier releases stored opens whole, and in the same projects. Their code comes from git's history."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from checkouts import clone, copy, delete, git, recall, remember, shown, start

CHECKOUT = Path(__file__).parents[2]
RELEASES = {"0.1.0": "cb9bad4", "0.2.0": "a662e5c"}


@pytest.fixture(scope="module", params=RELEASES)
def earlier(request, tmp_path_factory):
    """Runs a command of that release."""
    archive = subprocess.run(["git", "archive", RELEASES[request.param], "src"], cwd=CHECKOUT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the project's git history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")

    def run(root, *arguments):
        command = [sys.executable, "-m", "lodemap", "-C", root, *arguments]
        done = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(folder / "src")}, capture_output=True)
        assert done.returncode == 0, done.stderr

    return run


def test_memories_answers_and_settings_open_whole(earlier, make_project, tmp_path):
    project = make_project({"web/a.py": "def page(): ...\n"}, git=True)
    project.git("worktree", "add", "-q", tmp_path / "tree")
    earlier(project.root, "remember", "größe\n\n---\nkept", "--kind", "decision", "--about", "page")
    earlier(project.root / "web", "remember", "of the subfolder")
    earlier(project.root, "cache", "put", "Where?", "In web/a.py")
    earlier(project.root, "config", "workers=3", "--project")
    earlier(project.root, "config", "max_file_size=5000")

    rows = sorted((row.kind, row.text, row.about, row.code) for row in project.api.recall().results)
    assert rows == [
        ("decision", "größe\n\n---\nkept", "web/a.py#page", "current"),
        ("note", "of the subfolder", "", ""),
    ]
    assert shown(project.root / "web") == shown(tmp_path / "tree") == shown(project.root)
    assert [(row.answer, row.cites) for row in project.api.cache_get("where").results] == [
        ("In web/a.py", ["web/a.py"])
    ]
    settings = project.session().settings
    assert [settings.lookup(key) for key in ("workers", "max_file_size")] == [(3, "project"), (5000, "user")]


def test_memories_keep_the_symbols_whose_monikers_have_changed(earlier, make_project):
    dart = "// Text.\nextension Tidy on String {\n  int tidy() { return 1; }\n}\n"
    swift = "struct Cart {\n  func add(_ all: [Int]) {}\n  func add(name: String) {}\n}\n"
    project = make_project({"a.dart": dart, "a.swift": swift})
    for place in ("a.dart:2", "a.dart:3", "a.swift:2"):
        earlier(project.root, "remember", place, "--about", place)

    def memories():
        return {row.text: (row.about, row.code) for row in project.api.recall().results}

    assert memories() == {
        "a.dart:2": ("a.dart#String.Tidy", "current"),
        "a.dart:3": ("a.dart#String.Tidy.tidy", "current"),
        "a.swift:2": ("a.swift#Cart.add(Array<Int>)", "current"),
    }
    (project.root / "a.dart").write_text(dart.replace("1", "22"))
    assert memories()["a.dart:3"] == ("a.dart#String.Tidy.tidy", "changed")


def test_memories_open_in_the_same_projects(earlier, tmp_path):
    plain, renamed, restored, new = (tmp_path / name for name in ("plain", "renamed", "restored", "new"))
    plain.mkdir()
    git(tmp_path, "init", "-q", new)
    for folder in (plain, start(renamed), start(restored), new):
        earlier(folder, "remember", folder.name)
    moved = renamed.rename(tmp_path / "moved")
    backup = copy(restored, tmp_path / "backup")
    delete(restored)
    backup.rename(restored)
    assert [shown(folder) for folder in (plain, moved, restored, new)] == [
        ["plain"],
        ["renamed"],
        ["restored"],
        ["new"],
    ]


def test_clones_that_were_given_one_folder_keep_what_they_showed_and_then_part(earlier, tmp_path):
    starter = start(tmp_path / "starter")
    first, second = clone(starter, tmp_path / "first"), clone(starter, tmp_path / "second")
    earlier(first, "remember", "old")
    first = first.rename(tmp_path / "archived")
    earlier(second, "recall")
    earlier(first, "recall")
    remember(first, "first")
    remember(second, "second")
    assert (recall(first)[0], recall(second)[0]) == (["first", "old"], ["old", "second"])
