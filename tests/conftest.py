import os

import pytest
from support import Project, home_variables


@pytest.fixture(autouse=True)
def lodemap_home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own indexes, settings, git configuration and installed libraries."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("LODEMAP_", "GIT_")) and not name.startswith("LODEMAP_CI_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LODEMAP_HOME", str(home))
    monkeypatch.setenv("LODEMAP_LIBRARIES", "false")  # tests/libraries turns them on, with a home of its own
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "Test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
    return home


@pytest.fixture
def move_home(monkeypatch):
    def move(folder):
        for variable, value in home_variables(folder).items():
            monkeypatch.setenv(variable, value)

    return move


@pytest.fixture
def make_project(tmp_path):
    """Makes a `Project` from files in one string; with `git`, a repository with those files committed."""
    made = []

    def make(files="", *, git=False, name="project"):
        project = Project(tmp_path.resolve() / name)
        made.append(project)
        project.write(files)
        if git:
            project.git("init", "-q", "-b", "main")
            project.commit("Start")
        return project

    yield make
    for project in made:
        project.close()
