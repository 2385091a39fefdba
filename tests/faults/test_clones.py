"""Each kind of clone gets a right answer, or a message with the cause and a remedy that works."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from support import not_on_windows

from lodemap.errors import LodemapError


@pytest.fixture
def origin(make_project):
    """`feature` and `main` have each added a function since they parted."""
    origin = make_project({"a.py": "def first(): ...\n"}, git=True, name="origin")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("switch", "-qc", "feature")
    origin.write({"a.py": "def first(): ...\ndef mine(): ...\n"})
    origin.commit()
    origin.git("switch", "-q", "main")
    origin.write({"b.py": "def theirs(): ...\n"})
    origin.commit()
    return origin


@pytest.fixture
def clone(origin, make_project):
    def make(*options, into="."):
        project = make_project(name="clone")
        project.git("clone", "-q", *options, origin.root.as_uri(), into)
        return project

    return make


def changed(project, ref):
    return [(row.change, row.moniker) for row in project.api.changes(ref).results]


def follow_the_advice(project, ref, cause):
    with pytest.raises(LodemapError, match=cause) as refusal:
        project.api.changes(ref)
    project.git(*shlex.split(re.search(r"`git (.*?)`", str(refusal.value))[1]))


@pytest.mark.parametrize("git_folder", [".bare", ".git"])
def test_the_top_of_a_bare_clone_is_a_workspace_of_its_worktrees(clone, git_folder):
    top = clone("--bare", into=git_folder)
    if git_folder != ".git":
        top.write({".git": f"gitdir: ./{git_folder}\n"})
    for branch in ("main", "feature"):
        top.git("worktree", "add", "-q", branch, branch)
    assert [(row["repo"], row["path"]) for row in top.json("def", "first")["results"]] == [
        ("feature", "a.py"),
        ("main", "a.py"),
    ]
    assert [row["name"] for row in top.json("changes", "main", "--repo", "feature")["results"]] == ["mine"]


def test_a_bare_clone_without_worktrees_is_a_plain_folder(clone):
    top = clone("--bare", into=".git")
    top.write({"loose.py": "def loose(): ...\n"})
    assert top.text("def", "loose") == "loose.py:1 def loose()\n"
    with pytest.raises(LodemapError, match=r"is bare\. Run it in a worktree"):
        top.api.changes()


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_is_told_how_to_fetch_the_earlier_files(clone, left_out):
    project = clone(f"--filter={left_out}", "--branch=feature")
    assert changed(project, "HEAD") == []
    follow_the_advice(project, "origin/main", "partial clone")
    assert changed(project, "origin/main") == [("added", "a.py#mine")]


def test_a_shallow_clone_does_not_take_the_other_branchs_changes_for_its_own(clone):
    project = clone("--depth=1", "--no-single-branch", "--branch=feature")
    follow_the_advice(project, "origin/main", "shallow clone lacks the commit where origin/main and HEAD parted")
    assert changed(project, "origin/main") == [("added", "a.py#mine")]


def test_a_commit_beyond_a_shallow_clones_history_is_explained(clone):
    project = clone("--depth=1", "--branch=feature")
    follow_the_advice(project, "HEAD~1", "shallow clone")
    assert changed(project, "HEAD~1") == [("added", "a.py#mine")]


def test_a_shallow_merge_is_compared_with_its_parent(origin, clone):
    origin.git("switch", "-qc", "pull-request")
    origin.git("merge", "-q", "--no-edit", "feature")
    project = clone("--depth=1", "--no-single-branch", "--branch=pull-request")
    assert changed(project, "origin/main") == [("added", "a.py#mine")]


@pytest.fixture
def foreign(make_project, tmp_path, monkeypatch, move_home):
    """A repository that git takes for another user's. Only git knows that its ignored file is tracked."""
    project = make_project({"kept.py": "def kept(): ...\n"}, git=True)
    project.write({".gitignore": "kept.py\n", "new.py": "def new(): ...\n"})
    wrapper = tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {shlex.quote(shutil.which("git"))} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(wrapper.parent), prepend=os.pathsep)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(wrapper.parent / ".gitconfig"))
    move_home(wrapper.parent)
    return project


def set_in_environment(monkeypatch, key, value):
    for name, text in {"COUNT": "1", "KEY_0": key, "VALUE_0": str(value)}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", text)


@not_on_windows("a shell script")
@pytest.mark.parametrize("trusted_by", ["environment", "the advised command"])
def test_another_users_repository_is_read_once_it_is_trusted(foreign, monkeypatch, trusted_by):
    if trusted_by == "environment":
        set_in_environment(monkeypatch, "safe.directory", foreign.root)
    else:
        with pytest.raises(LodemapError, match="another user owns") as refusal:
            foreign.api.changes()
        subprocess.run(shlex.split(str(refusal.value).partition("run: ")[2]), check=True)
    assert changed(foreign, "HEAD") == [("added", "new.py"), ("added", "new.py#new"), ("added", ".gitignore")]
    assert foreign.text("def", "kept") == "kept.py:1 def kept()\n"


@not_on_windows("a shell command")
@pytest.mark.parametrize("key", ["core.fsmonitor", "filter.x.clean"])
def test_settings_from_the_environment_start_no_program(make_project, monkeypatch, tmp_path, key):
    project = make_project({"a.py": "def f(): ...\n", ".gitattributes": "* filter=x\n"}, git=True)
    project.write({"a.py": "def f(): 111\n"})
    set_in_environment(monkeypatch, key, f"touch {shlex.quote(str(tmp_path / 'ran'))}")
    assert changed(project, "HEAD") == [("modified", "a.py#f")]
    assert not (tmp_path / "ran").exists()
