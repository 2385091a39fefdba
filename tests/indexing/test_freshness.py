import os
import random
import shutil
import time

import pytest
from support import not_on_windows

from lodemap.files import stamps
from lodemap.indexing import update
from lodemap.indexing.index import Synced
from lodemap.store import database


def names(index):
    index.sync()
    return [key[1:] for key in index.snapshot().keys("=")]


@pytest.fixture(params=[False, True], ids=["recent", "settled"])
def settle(request):
    """Waits, or doesn't, until the stamps of what was just written can be trusted."""
    return lambda: time.sleep(0.06 if request.param else 0)


@not_on_windows("it has no ctime")
def test_an_edit_that_keeps_size_and_mtime_is_seen(make_project, open_following, settle):
    project = make_project({"a.py": "def one(): pass\n"})
    file, before = project.root / "a.py", (project.root / "a.py").stat()
    settle()
    index = open_following(project)
    assert names(index) == ["one"]
    file.write_text("def two(): pass\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert names(index) == ["two"]


def test_a_stamp_is_not_trusted_within_a_tick_of_the_clock(tmp_path, monkeypatch):
    status = tmp_path.stat()
    changed = max(status.st_ctime_ns, status.st_mtime_ns)
    monkeypatch.setattr(time, "time_ns", lambda: changed + 10**7)
    assert stamps.stamp_of(status) == stamps.UNTRUSTED
    monkeypatch.setattr(time, "time_ns", lambda: changed + 3 * 10**9)
    assert stamps.touched(str(tmp_path), {"": stamps.stamp_of(status)}) == []


def test_the_snapshot_stays_the_same_object_until_something_changes(make_project, open_following):
    project = make_project({"a.py": "a = 1\n", "b.py": "b = 1\n", ".gitignore": "*.o\n"}, git=True)
    index = open_following(project)
    first = index.snapshot()
    assert first.ignored == {}
    project.write({"a.py": "a = 1\n", "x.o": ""})
    project.commit()
    assert index.sync() == Synced([], [], 0)
    assert index.snapshot() is first
    assert list(first.ignored) == ["x.o"]

    kept = first.facts("b.py")
    project.write({"a.py": "c = 1\n"})
    assert index.sync() == Synced(["a.py"], [], 1)
    second = index.snapshot()
    assert second.generation != first.generation
    assert second.facts("b.py") is kept
    assert second.earlier_facts("a.py", first.content_hash("a.py")).definitions[1].name == "a"


def test_a_snapshot_keeps_its_state_while_another_index_writes(make_project, open_index):
    project = make_project({"a.py": "def old(): pass\n", "b.py": "", "go.mod": "\ufeffmodule old\n"})
    snapshot = open_index(project).snapshot()
    project.write({"a.py": "def new(): pass\n", "go.mod": "module new\n", "c.py": "def old(): pass\n"})
    open_index(project).sync()
    assert snapshot.keys("=") == ["=old"]
    assert (snapshot.files_with("=old"), snapshot.files_with("=new")) == (["a.py"], [])
    assert snapshot.facts("a.py").definitions[1].name == "old"
    assert snapshot.config_text("go.mod") == "module old\n"
    assert (snapshot.source("a.py"), snapshot.source("b.py"), snapshot.source("c.py")) == (None, b"", None)


def test_a_file_in_a_folder_that_held_nothing_listed_is_seen(make_project, open_following, settle):
    project = make_project({".gitignore": "*.o\n", "objects/x.o": ""}, git=True)
    (project.root / "empty/deeper").mkdir(parents=True)
    settle()
    index = open_following(project)
    assert names(index) == []
    project.write({"empty/deeper/a.py": "a = 1\n", "objects/b.py": "b = 1\n"})
    assert names(index) == ["a", "b"]


def test_gits_index_and_private_rules_are_followed(make_project, open_following, settle):
    project = make_project({".gitignore": "a.py\n", "a.py": "a = 1\n"}, git=True)
    project.write({"b.py": "b = 1\n"})
    settle()
    index = open_following(project)
    assert names(index) == ["b"]
    project.git("add", "-f", "a.py")
    settle()
    assert names(index) == ["a", "b"]
    project.write({".git/info/exclude": "b.py\n"})
    assert names(index) == ["a"]


def test_an_ignored_file_that_returns_counts_only_while_git_tracks_it(make_project, open_following, open_index):
    project = make_project({".gitignore": "a.py\n", "a.py": "a = 1\n"}, git=True)
    index = open_following(project)
    for command, expected in ((("add", "-f"), ["a"]), (("rm", "--cached"), [])):
        project.git(*command, "a.py")
        time.sleep(0.06)
        open_index(project).sync()  # so that `index` hears of it only through the log
        (project.root / "a.py").unlink()
        assert names(index) == []
        project.write({"a.py": "a = 1\n"})
        assert names(index) == expected


def test_a_replaced_root_is_seen(make_project, open_following):
    project = make_project({"a.py": "a = 1\n"}, name="parent/project")
    index = open_following(project)
    assert names(index) == ["a"]
    project.root.parent.rename(project.root.parent.with_name("moved"))
    project.write({"a.py": "b = 1\n"})
    assert names(index) == ["b"]
    project.write({"a.py": "c = 1\n"})
    assert names(index) == ["c"]


def test_known_contents_are_not_parsed_again(make_project, open_index, many_files):
    project = make_project(many_files(), git=True)
    index = open_index(project)
    assert index.sync().parsed == 60
    project.write(many_files(salt="x"))
    assert index.sync().parsed == 60
    project.git("checkout", ".")
    (project.root / "p0").rename(project.root / "moved")
    synced = index.sync()
    assert (len(synced.changed), len(synced.removed), synced.parsed) == (60, 12, 0)


def test_a_new_worktree_reuses_its_siblings_facts(make_project, open_index, contents):
    project = make_project({"a.py": "a = 1\n", "b.py": "b = 1\n"}, git=True)
    expected = contents(open_index(project))
    project.git("worktree", "add", "-q", "trees/one")
    tree = make_project({"b.py": "c = 1\n"}, name="project/trees/one")
    index = open_index(tree)
    assert index.sync() == Synced(["a.py", "b.py"], [], 1)
    assert names(index) == ["a", "c"]
    assert contents(open_index(project))["files"] == expected["files"]


def change_at_random(project, chance):
    root = project.root
    folder = chance.choice(["", "", "a/", "b/", "a/b/", "a/b/c/", "node_modules/"])
    files = sorted(path for path in root.rglob("*") if path.is_file() and ".git" not in path.parts)
    existing = chance.choice(files) if files else root / "none"
    code = f"from a import f{chance.randrange(4)}\ndef f{chance.randrange(4)}(): g{chance.randrange(4)}()\n"
    place = root / chance.choice(["a", "b", "a/b"])
    action = chance.randrange(20)
    if action < 3:
        project.write({f"{folder}m{chance.randrange(3)}.py": code})
    elif action < 6 and existing.suffix == ".py":
        existing.write_text(chance.choice([code, code, code, "\0", "def ("]))
    elif action == 6 and files:
        (saved := existing.with_name("saved.tmp")).write_text(code)
        saved.replace(existing)
    elif action == 7:
        existing.unlink(missing_ok=True)
    elif action == 8 and files:
        existing.replace(root / f"renamed{chance.randrange(2)}{existing.suffix}")
    elif action == 9:
        rules = chance.sample(["m0.py", "b/", "!m0.py", "!a/b/", "/a/", "!node_modules/m1.py"], 2)
        project.write({folder + chance.choice([".gitignore", ".lodemapignore"]): "\n".join(rules)})
    elif action == 10:
        project.write({folder + chance.choice(["go.mod", "tsconfig.json", "notes.md", "pyvenv.cfg"]): code})
    elif action == 11:
        shutil.rmtree(place, ignore_errors=True)
    elif action == 12 and (root / "a").exists() and (root / "b").exists():
        for source, target in (("a", "swap"), ("b", "a"), ("swap", "b")):
            (root / source).rename(root / target)
    elif action == 13 and (root / ".git").exists():
        project.git("add", "-A", chance.choice(["-f", "--"]))
    elif action == 14:
        (root / folder).mkdir(parents=True, exist_ok=True)
    elif action >= 16 and files:  # a file comes or goes, and nothing else
        file = existing.with_name(chance.choice(["m0.py", "m1.py", "x.go", "x.ts", "go.mod", "x.txt"]))
        file.unlink() if file.exists() else file.write_text(code)


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "3"))))
def test_after_random_changes_an_index_equals_a_fresh_one(
    make_project, open_following, open_index, contents, fresh, monkeypatch, seed
):
    # Stamps are trusted at once, so that only they reveal a change; the pause lets the clock tick first.
    monkeypatch.setattr(stamps, "_FINE_TICK_NS", -(10**9))
    monkeypatch.setattr(update, "_MIN_BACKLOG", 6 if seed % 3 == 2 else 128)
    monkeypatch.setattr(database, "GRACE_SECONDS", 0)
    chance = random.Random(seed)
    project = make_project({"a/m0.py": "def f0(): pass\n", "b/m1.py": "def f1(): f0()\n"}, git=seed % 2 == 0)
    index, other = open_following(project), open_index(project)
    for step in range(30):
        time.sleep(0.012)
        for _ in range(chance.randint(1, 3)):
            change_at_random(project, chance)
        (other if chance.random() < 0.25 else index).sync()
        if chance.random() < 0.5 or step == 29:
            assert contents(index) == fresh(project), step
