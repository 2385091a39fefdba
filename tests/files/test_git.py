import os
import subprocess
import sys

import pytest

from lodemap.errors import UsageError
from lodemap.files.git import GitError, commit_of, git
from lodemap.files.walking import list_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="shell scripts")

COMMANDS = [
    ("ls-files", "-z"),
    ("status", "--porcelain"),
    ("diff", "HEAD"),
    ("log", "-p", "--format=%G?"),
    ("show", "HEAD"),
    ("blame", "a.py"),
]


@pytest.fixture
def program(tmp_path):
    """A program that leaves a file named `ran` beside it."""
    script = tmp_path / "program.sh"
    script.write_text(f"#!/bin/sh\ntouch '{tmp_path}/ran'\n")
    script.chmod(0o755)
    return script


@pytest.mark.parametrize(
    "key",
    [
        "core.fsmonitor",
        "diff.external",
        "diff.x=y.textconv",
        "diff.x=y.command",
        "filter.x=y.clean",
        "filter.x=y.process",
    ],
)
def test_a_repository_cannot_configure_a_program_to_run(make_project, program, key):
    project = make_project({"a.py": "a = 1\n", ".gitattributes": "* diff=x=y filter=x=y\n"}, git=True)
    project.write({"a.py": "a = 2\n", "new.py": ""})
    project.git("config", key, str(program))
    if key.startswith("filter"):
        project.git("config", "filter.x=y.required", "true")
    index = (project.root / ".git/index").read_bytes()

    outputs = {command[0]: git(str(project.root), *command) for command in COMMANDS}
    assert list_files(str(project.root)) == [".gitattributes", "a.py", "new.py"]
    assert b"+a = 2" in outputs["diff"]
    assert not program.with_name("ran").exists()
    assert (project.root / ".git/index").read_bytes() == index

    subprocess.run(["git", "diff", "HEAD"], cwd=project.root, capture_output=True, stdin=subprocess.DEVNULL)
    assert program.with_name("ran").exists(), "plain git runs it"


def test_a_diff_passes_over_touched_files_without_refreshing_the_index(make_project):
    project = make_project({"a.py": "a = 1\n", "b.py": "b = 1\n"}, git=True)
    index = (project.root / ".git/index").read_bytes()
    project.write({"a.py": "a = 2\n"})
    os.utime(project.root / "b.py", (1, 1))
    assert git(str(project.root), "diff", "--name-only", "HEAD") == b"a.py\n"
    assert (project.root / ".git/index").read_bytes() == index


def test_a_partial_clone_fetches_nothing(make_project, program):
    project = make_project({"a.py": "a = 1\n"}, git=True)
    blob = project.git("rev-parse", "HEAD:a.py").strip()
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for key, value in {"url": str(project.root), "promisor": "true", "uploadpack": str(program)}.items():
        project.git("config", f"remote.origin.{key}", value)
    project.git("config", "protocol.file.allow", "always")
    with pytest.raises(GitError):
        git(str(project.root), "show", "HEAD:a.py")
    assert not program.with_name("ran").exists()


def test_a_git_in_the_current_folder_is_not_run(make_project, program, monkeypatch):
    project = make_project({"a.py": ""}, git=True)
    (project.root / "git").symlink_to(program)
    monkeypatch.chdir(project.root)
    monkeypatch.setenv("PATH", os.pathsep.join((".", "", os.environ["PATH"])))
    assert git(str(project.root), "ls-files") == b"a.py\n"


def test_the_variables_of_a_git_hook_are_not_followed(make_project, monkeypatch):
    project, other = make_project({"a.py": ""}, git=True), make_project({"b.py": ""}, git=True, name="other")
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    assert git(str(project.root), "ls-files") == b"a.py\n"


def test_a_ref_is_never_an_option(make_project):
    project = make_project({"a.py": ""}, git=True)
    root = str(project.root)
    assert commit_of(root, "main") == project.git("rev-parse", "HEAD").strip()
    with pytest.raises(UsageError, match="can't start with '-'"):
        commit_of(root, "--output=x")
    with pytest.raises(GitError, match="no commit 'nope'"):
        commit_of(root, "nope")
