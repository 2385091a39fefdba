import os
from threading import Timer

import pytest
from support import needs_symlinks, not_on_windows

from lodemap.errors import LodemapError
from lodemap.files.reading import read_file
from lodemap.files.root import find_root, project_key, project_path, require_project
from lodemap.files.writing import write_atomically


@not_on_windows("FIFOs")
def test_only_regular_files_inside_the_project_are_read(tmp_path):
    root = tmp_path / "project"
    (root / "sub").mkdir(parents=True)
    (root / "sub" / "a.txt").write_text("inside")
    (tmp_path / "secret.txt").write_text("outside")
    (root / "link.txt").symlink_to(tmp_path / "secret.txt")
    (root / "up").symlink_to(tmp_path)
    os.mkfifo(root / "pipe")
    assert read_file(str(root), "sub/a.txt") == b"inside"
    assert read_file(str(root), "sub/a.txt", limit=5) is None
    refused = ["../secret.txt", "sub/../../secret.txt", str(tmp_path / "secret.txt"), "link.txt", "up/secret.txt"]
    for path in [*refused, "pipe", "sub", "", "a\0b", "missing", "sub/a.txt/x", "\ud800"]:
        assert read_file(str(root), path) is None, path


def test_the_root_is_the_folder_given_or_the_nearest_repository(tmp_path, monkeypatch):
    outer = tmp_path.resolve() / "outer"
    (outer / ".git").mkdir(parents=True)
    (outer / "tree" / "src").mkdir(parents=True)
    (outer / "tree" / ".git").write_text("gitdir: elsewhere")
    monkeypatch.chdir(outer / "tree" / "src")
    assert find_root() == str(outer / "tree")
    assert find_root(".") == str(outer / "tree" / "src")
    with pytest.raises(LodemapError, match="is not a folder"):
        find_root("missing")


@needs_symlinks
def test_a_project_may_be_reached_through_a_symlink(tmp_path):
    root = tmp_path.resolve() / "app"
    root.mkdir()
    (tmp_path / "alias").symlink_to(root)
    assert find_root(tmp_path / "alias") == str(root)
    assert project_path(str(root), str(tmp_path / "alias/a/b.py")) == "a/b.py"


def test_where_the_disk_takes_any_spelling_the_listed_one_is_used(make_project, monkeypatch):
    monkeypatch.setattr("lodemap.files.root.FOLDS_NAMES", True)
    root = make_project({"Src/Cafe\u0301.py": ""}, name="App").root
    assert find_root(root.with_name("aPP")) == str(root)
    for path in ("src/caf\xe9.PY", str(root.with_name("aPP") / "SRC" / "Caf\xe9.py")):
        assert project_path(str(root), path) == "Src/Cafe\u0301.py"
    assert project_path(str(root), "src/New/*.PY") == "Src/New/*.PY"


def test_a_home_is_no_project_even_if_it_is_a_repository(tmp_path, monkeypatch, move_home):
    home = tmp_path.resolve() / "home"
    (home / ".git").mkdir(parents=True)
    (home / "code").mkdir()
    move_home(home)
    monkeypatch.chdir(home / "code")
    require_project(find_root())
    assert find_root() == str(home / "code")
    for folder in (home, home.parent, home.anchor):
        with pytest.raises(LodemapError, match="home or root folder"):
            require_project(str(folder))


def test_projects_of_one_name_have_different_keys():
    assert project_key("/a/app") != project_key("/b/app")


def test_user_paths_become_relative_or_are_refused(tmp_path):
    root = tmp_path.resolve() / "app"
    root.mkdir()
    spellings = ["a/b.py", "./a//b.py", os.path.join("a", "b.py"), str(root / "a/b.py")]
    assert {project_path(str(root), path) for path in spellings} == {"a/b.py"}
    assert project_path(str(root), ".") == ""
    for path in ("..", "../app2/x", "/etc/passwd"):
        with pytest.raises(LodemapError, match="outside the project"):
            project_path(str(root), path)


def test_an_atomic_write_outlasts_a_reader(tmp_path):
    file = tmp_path / "settings"
    file.write_text("old")
    with file.open() as reader:
        Timer(0.05, reader.close).start()
        write_atomically(file, b"new")
    assert (file.read_text(), os.listdir(tmp_path)) == ("new", ["settings"])


@not_on_windows("modes")
def test_an_atomic_write_keeps_the_mode_and_a_symlink(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "real"]
