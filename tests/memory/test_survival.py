import os
import shutil
import signal
import subprocess
import sys

import pytest
from support import LODEMAP, Project

FILES = {"a.py": "def f():\n    return 1\n"}


def texts(root):
    project = Project(root)
    try:
        return sorted(row.text for row in project.api.recall(limit=100).results)
    finally:
        project.close()


@pytest.mark.parametrize("fate", ["deleted", "corrupt", "rebuilt"])
def test_memories_outlive_the_index(make_project, lodemap_home, fate):
    project = make_project(FILES)
    project.cli("remember", "f is pure", "--about", "f")
    (database,) = (lodemap_home / "cache").rglob("index-*.db")
    if fate == "deleted":
        shutil.rmtree(lodemap_home / "cache")
    elif fate == "corrupt":
        for file in database.parent.glob("index-*"):
            file.write_bytes(b"not a database" * 1000)
    else:
        project.cli("index", "--force")
    assert [(row["text"], row["code"]) for row in project.json("recall")["results"]] == [("f is pure", "current")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_kill_in_mid_write_leaves_every_memory_whole(make_project):
    project = make_project(FILES)
    project.api.remember("before")
    # The kernel ends the process at the 5,000th byte of the file.
    program = f"""if True:
        import resource, signal
        from lodemap.memory import store
        from lodemap.operations.recall.memories import remember
        from lodemap.operations.session import Session
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
        remember(Session({str(project.root)!r}), "long " * 10_000)
    """
    assert subprocess.run([sys.executable, "-B", "-c", program]).returncode == -signal.SIGXFSZ
    project.api.remember("after")
    answer = project.api.recall()
    assert (sorted(row.text for row in answer.results), answer.notes) == (["after", "before"], [])


def test_twenty_writers_at_once_lose_nothing(make_project):
    project = make_project(FILES, git=True)
    wanted = [f"writer {number:02}" for number in range(20)]
    writers = [
        subprocess.Popen([*LODEMAP, "-C", project.root, "remember", text], stdout=subprocess.DEVNULL) for text in wanted
    ]
    assert [writer.wait() for writer in writers] == [0] * 20
    assert texts(project.root) == wanted


def test_worktrees_share_memories_and_other_clones_do_not(make_project, tmp_path):
    project = make_project(FILES, git=True)
    project.git("worktree", "add", "-q", tmp_path / "tree")
    project.git("clone", "-q", ".", tmp_path / "clone")
    Project(tmp_path / "tree").api.remember("from the worktree")
    project.api.remember("from the checkout")
    assert texts(project.root) == texts(tmp_path / "tree") == ["from the checkout", "from the worktree"]
    assert texts(tmp_path / "clone") == []


def test_remembering_writes_nothing_into_the_repository(make_project):
    project = make_project(FILES, git=True)
    before = {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}
    project.api.remember("note", about="f")
    assert {path: path.stat().st_mtime_ns for path in project.root.rglob("*")} == before


@pytest.mark.parametrize("has_commits", [True, False])
def test_memories_follow_a_renamed_repository(make_project, tmp_path, has_commits):
    project = make_project(FILES, git=has_commits)
    project.git("init", "-q")
    project.api.remember("kept")
    project.root.rename(tmp_path / "moved")
    assert texts(tmp_path / "moved") == ["kept"]
    (tmp_path / "moved").rename(tmp_path / "again")
    assert texts(tmp_path / "again") == ["kept"]


def test_memories_follow_a_repository_to_another_disk(make_project, tmp_path, lodemap_home):
    project = make_project(FILES, git=True)
    project.api.remember("kept")
    shutil.copytree(project.root, tmp_path / "elsewhere")
    assert texts(tmp_path / "elsewhere") == []
    for path in project.root.rglob("*"):
        path.chmod(0o700)  # Windows keeps git's read-only files
    shutil.rmtree(project.root)
    shutil.rmtree(lodemap_home / "cache")
    assert texts(make_project({"b.py": ""}, git=True, name="unrelated").root) == []
    assert texts(tmp_path / "elsewhere") == ["kept"]


def test_another_repository_at_the_old_path_does_not_take_them(make_project, tmp_path):
    project = make_project(FILES, git=True)
    folder = os.path.dirname(project.api.remember("kept").file)
    project.root.rename(tmp_path / "moved")
    newcomer = make_project({"b.py": ""}, git=True)
    assert newcomer.api.recall().notes == [
        "No memories yet.",
        f"Another repository that was at this path left memories; `import memories {folder}` takes them.",
    ]
    newcomer.api.remember("new")
    assert (texts(tmp_path / "moved"), texts(newcomer.root)) == (["kept"], ["new"])


def test_memories_stay_when_a_folder_is_put_under_git(make_project):
    project = make_project(FILES)
    project.api.remember("kept")
    project.git("init", "-q")
    project.commit()
    assert texts(project.root) == ["kept"]


def test_projects_in_one_repository_keep_their_own(make_project, tmp_path):
    project = make_project({"web/a.py": "", "api/a.py": ""}, git=True)
    Project(project.root / "web").api.remember("web")
    moved = project.root.rename(tmp_path / "moved")
    assert [texts(moved / name) for name in ("api", "", "web")] == [[], [], ["web"]]
