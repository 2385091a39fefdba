import os
import random
import sys

import pytest

from lodemap.files.walking import list_files


def empty(*paths):
    return dict.fromkeys(paths, "")


def listed(project):
    return [path for path in list_files(str(project.root)) if not path.endswith("ignore")]


in_and_out_of_git = pytest.mark.parametrize("git", [True, False], ids=["git", "plain"])


@in_and_out_of_git
def test_only_ignore_rules_and_installed_dependencies_leave_files_out(make_project, git):
    project = make_project(git=git)
    kept = ["build/a.py", "dist/b.js", "docs/keep.log", "venv/notes.py", "é 語/:odd name.py"]
    project.write(empty(*kept, "out/c.py", "x.log", "web/node_modules/m/i.js", "env/pyvenv.cfg", "env/lib/site.py"))
    project.write({".gitignore": "\ufeff/out/\r\n*.log\r\n", "docs/.gitignore": "!keep.log\n"})
    assert listed(project) == kept


def test_what_git_tracks_is_kept_even_if_ignored_or_installed(make_project):
    tracked = ["env/pyvenv.cfg", "node_modules/m/patched.js", "out/kept.py"]
    project = make_project(empty(*tracked, "deleted.py"), git=True)
    project.write({".gitignore": "out/\n", **empty("out/new.py", "node_modules/m/other.js", "env/site.py")})
    (project.root / "deleted.py").unlink()
    assert listed(project) == tracked


def test_gits_private_rules_count(make_project):
    project = make_project(git=True)
    project.write({".git/info/exclude": "a.py\n", ".git/more": "b.py\n", **empty("a.py", "b.py", "c.py")})
    project.git("config", "core.excludesFile", str(project.root / ".git/more"))
    assert listed(project) == ["c.py"]


@in_and_out_of_git
def test_lodemapignore_excludes_more_and_brings_back(make_project, git):
    project = make_project(empty("vendor/a.go", "vendor/ours/b.go", "main.go"), git=git)
    project.write(empty("gen/api/c.go", "gen/other/d.go", "x.pb.go", "node_modules/@me/ui/e.js", "node_modules/f.js"))
    own = "vendor/\n!vendor/ours/\n!gen/api/\n!*.pb.go\n!node_modules/@me/**/*.js\n"
    project.write({".gitignore": "gen/\n*.pb.go\n", ".lodemapignore": own})
    assert listed(project) == ["gen/api/c.go", "main.go", "node_modules/@me/ui/e.js", "vendor/ours/b.go", "x.pb.go"]


@in_and_out_of_git
def test_nested_repositories_are_their_own_projects(make_project, git):
    project = make_project(empty("a.py"), git=git)
    make_project(empty("b.py"), git=True, name="project/inner")
    project.write({"tree/.git": "gitdir: /elsewhere\n", "tree/c.py": ""})
    assert listed(project) == ["a.py"]


def test_a_subfolder_follows_its_repository_unless_that_ignores_it(make_project):
    project = make_project(
        {".gitignore": "*.log\nscratch/\n", **empty("src/a.py", "src/b.log", "scratch/c.log")}, git=True
    )
    assert list_files(str(project.root / "src")) == ["a.py"]
    assert list_files(str(project.root / "scratch")) == ["c.log"]


def test_without_git_installed_its_ignore_files_still_count(make_project, monkeypatch):
    project = make_project({".gitignore": "b.py\n", **empty("a.py", "b.py")}, git=True)
    monkeypatch.setenv("PATH", "")
    assert listed(project) == ["a.py"]


def test_a_home_inside_the_project_is_not_part_of_it(make_project, monkeypatch):
    project = make_project(empty("a.py"))
    monkeypatch.setenv("LODEMAP_HOME", str(project.root / "home"))
    project.api.index()
    assert listed(project) == ["a.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="symlinks, FIFOs and arbitrary names")
@in_and_out_of_git
def test_symlinks_fifos_and_undecodable_names_are_left_out(make_project, tmp_path, git):
    project = make_project(empty("a.py"), git=git)
    (project.root / "link.py").symlink_to("a.py")
    (project.root / "up").symlink_to(tmp_path)
    os.mkfifo(project.root / "pipe.py")
    project.write({os.fsdecode(b"caf\xe9.py"): ""})
    assert listed(project) == ["a.py"]


def random_pattern(chance):
    steps = chance.choices(["a", "b", "*", "**", "x.py", "*.py", "[ab]", "?", "y*"], k=chance.randint(1, 3))
    return chance.choice(["", "", "!"]) + chance.choice(["", "/"]) + "/".join(steps) + chance.choice(["", "", "/"])


@pytest.mark.skipif(sys.platform == "win32", reason="FIFOs")
@pytest.mark.parametrize("git", [False, True])
def test_an_ignore_file_that_is_a_fifo_is_passed_over(make_project, monkeypatch, git):
    monkeypatch.setattr("lodemap.files.git.TIMEOUT_SECONDS", 10)
    project = make_project({".gitignore": "*.o\n"}, git=git)
    project.write(dict.fromkeys(("a.py", "a.o", "sub/b.py", "sub/deep/c.py", "sub/deep/c.o"), ""))
    for name in (".gitignore", ".lodemapignore"):
        os.mkfifo(project.root / "sub" / name)
    assert list_files(str(project.root)) == [".gitignore", "a.py", "sub/b.py", "sub/deep/c.py"]


def test_outside_git_random_rules_give_what_git_gives(make_project):
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/y/", "a/b/a/"]
    files = empty(*(folder + name for folder in folders for name in ("x.py", "y.c")))
    inside, outside = make_project(git=True, name="inside"), make_project(files, name="outside")
    inside.write(files)
    for seed in range(150):
        chance = random.Random(seed)
        rules = {
            f"{at}.gitignore": "\n".join(random_pattern(chance) for _ in range(chance.randint(1, 4)))
            for at in ("", "a/")
        }
        inside.write(rules)
        outside.write(rules)
        expected = sorted(inside.git("ls-files", "--others", "--exclude-standard").split())
        assert list_files(str(outside.root)) == expected, rules
        if seed < 15:
            assert list_files(str(inside.root)) == expected, rules
