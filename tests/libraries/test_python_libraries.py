"""Questions about Python's installed packages, which stand for all that is the same in every ecosystem."""

import shutil

import pytest
from support import needs_symlinks, split_files

from lodemap.errors import LodemapError

SITE = ".venv/lib/python3.11/site-packages"
BOXES = """
--- boxes-2.6.dist-info/RECORD
boxes/__init__.py,,
boxes/core.py,,
--- boxes/__init__.py
from .core import Box, Lid, each
--- boxes/core.py
from typing import Callable, Generic, TypeVar

T = TypeVar("T")

class Box(Generic[T]):
    item: T
    def __init__(self, item: T): ...
    def open(self, *, gently: bool = True) -> T:
        '''Takes the item out.'''
    def weigh(self): ...
    def lid(self) -> "Lid": ...

class Lid:
    def open(self): ...

def each(items: list[T], visit: Callable[[T], None]): ...
"""
APP = """
--- .gitignore
.venv
--- app.py
from boxes import Box, each

class Cat:
    def greet(self): ...
class Dog:
    def greet(self): ...
class Crate(Box[Dog]):
    def weigh(self): ...

def main():
    Box(Cat()).open().greet()
    Box(Cat()).lid().open()
    Box(Cat()).item.greet()
    each([Cat()], lambda cat: cat.greet())
    Box(Cat()).weigh().greet()
def other(crate: Crate):
    crate.open().greet()
"""


def installed(site, files=BOXES):
    return {f"{site}/{path}": text for path, text in split_files(files).items()}


@pytest.fixture
def project(make_project):
    project = make_project(APP)
    project.write(installed(SITE))
    return project


def lines(rows):
    return [row.line for row in rows]


@pytest.mark.parametrize("symbol", ["boxes.Box.open", "boxes.core.Box.open", "Box.open", "Crate.open"])
def test_a_symbol_is_defined_in_its_package(project, symbol):
    assert project.text("def", symbol).splitlines() == [
        f"{SITE}/boxes/core.py:8 Box.open: def open(self, *, gently: bool = True) -> T",
        "  Takes the item out.",
        "Installed: boxes 2.6.",
    ]


@pytest.mark.parametrize("place", ["core.py#Box.weigh", "core.py:10", "core.py:10-10"])
def test_the_paths_in_answers_can_be_asked_about(project, place):
    assert project.api.source(f"{SITE}/boxes/{place}").results[0].lines == ["    def weigh(self): ..."]


def test_a_class_and_a_module_have_an_outline(project):
    assert [row.name for row in project.api.outline("boxes.Lid").results] == ["Lid", "Lid.open"]
    assert [row.name for row in project.api.outline("boxes").results] == ["Box", "Lid", "each"]
    assert project.api.outline("boxes.core").results[-1].name == "each"
    assert project.api.outline(f"{SITE}/boxes/core.py").results[-1].name == "each"


def test_explore_shows_the_source_the_callers_and_the_package(project):
    answer = project.api.explore("boxes.each")
    assert (answer.results[0].source_line, lines(answer.results[0].callers)) == (16, [14])
    assert answer.notes == ["Installed: boxes 2.6."]


def test_callers_tell_a_librarys_namesakes_apart(project):
    assert lines(project.api.callers("boxes.Box.open").results) == [11, 17]
    assert lines(project.api.callers("boxes.Lid.open").results) == [12]
    assert lines(project.api.refs("Box").results) == [1, 7, 11, 12, 13, 15]


def test_callees_name_the_librarys_definitions_after_the_projects(project):
    answer = project.api.callees("other")
    assert [row.target for row in answer.results] == ["app.py#Dog.greet", f"{SITE}/boxes/core.py#Box.open"]
    assert answer.notes == ["Installed: boxes 2.6."]


def test_types_flow_through_results_fields_callbacks_and_bases(project):
    cat, dog = project.api.callers("Cat.greet"), project.api.callers("Dog.greet")
    assert (lines(cat.results), lines(dog.results)) == ([11, 13, 14], [17])
    assert (cat.guesses, dog.guesses) == ([], [])


def test_an_override_of_a_librarys_method_is_known_both_ways(project):
    assert [row.moniker for row in project.api.supertypes("Crate.weigh").results] == [f"{SITE}/boxes/core.py#Box.weigh"]
    assert [row.moniker for row in project.api.implementers("boxes.Box.weigh").results] == ["app.py#Crate.weigh"]
    assert [row.name for row in project.api.implementers("boxes.Box").results] == ["Crate"]


def test_an_override_of_a_librarys_method_is_neither_taken_for_uncalled_nor_renamed(project):
    assert (
        project.api.callers("Crate.weigh").notes[-1]
        == "It overrides Box.weigh of boxes 2.6, which the library may call."
    )
    with pytest.raises(LodemapError, match=r"It overrides Box\.weigh of boxes 2\.6"):
        project.api.rename("Crate.weigh", "measure")


def test_libraries_stay_out_of_other_answers(project):
    project.api.callers("boxes.Box.open")
    for question in (["search", "open"], ["map"], ["unused", "--public"], ["export", "calls"], ["files"]):
        assert "site-packages" not in project.text(*question)
    assert f"open\t{SITE}/boxes/core.py\t8" in project.text("export", "calls", "--libraries")


def test_stubs_give_the_types_and_the_code_gives_the_source(project):
    stubs = """
        --- plain.py
        def keep(value):
            return [value][0]
        --- plain-stubs/__init__.pyi
        def keep[T](value: T) -> T: ...
        """
    project.write({**installed(SITE, stubs), "b.py": "import plain\nfrom app import Dog\nplain.keep(Dog()).greet()\n"})
    assert "b.py" in [row.path for row in project.api.callers("Dog.greet").results]
    assert project.api.source("plain.keep").results[0].lines[1] == "    return [value][0]"
    assert [row.path for row in project.api.callers("plain.keep").results] == ["b.py"]


@pytest.mark.parametrize("variable", ["VIRTUAL_ENV", "CONDA_PREFIX"])
def test_the_active_environment_serves_a_project_without_its_own(make_project, tmp_path, monkeypatch, variable):
    make_project(name="env").write(installed("lib/python3.12/site-packages"))
    monkeypatch.setenv(variable, str(tmp_path / "env"))
    project = make_project(APP)
    path = project.api.definition("Box").results[0].path
    assert path == (tmp_path.resolve() / "env/lib/python3.12/site-packages/boxes/core.py").as_posix()
    assert project.api.outline(path).total == 9
    project.write({"chest.py": "from app import Crate\nclass Chest(Crate): ..."})
    assert project.text("supertypes", "Chest").splitlines()[1:5:2] == ["app.py", path]


def test_uses_are_found_by_name_where_nothing_is_installed(make_project):
    project = make_project(
        """
        --- app.py
        import httpx
        from pydantic import BaseModel
        from cronsim import CronSim as Cron
        class User(BaseModel): ...
        def run(user: User, thing):
            user.model_dump()
            thing.model_dump()
            client = httpx.Client()
            client.get("/")
            httpx.get("/")
            httpx.Headers().get("a")
            Cron("* * * * *")
        """
    )
    dumps = project.api.callers("pydantic.BaseModel.model_dump")
    assert (lines(dumps.results), lines(dumps.guesses)) == ([6], [7])
    assert lines(project.api.callers("httpx.Client.get").results) == [9]
    assert lines(project.api.callers("httpx.get").results) == [10]
    assert lines(project.api.refs("CronSim").results) == [3, 12]
    assert project.text("callers", "cronsim.CronSim").splitlines()[0] == "1 call site of cronsim.CronSim"
    with pytest.raises(LodemapError, match="no installed source declares it"):
        project.api.explore("CronSim")
    with pytest.raises(LodemapError, match="No definition matches"):
        project.api.callers("other.CronSim")


def dependents(project, symbol):
    return sorted(row["name"] for row in project.json("impact", symbol)["results"])


def test_an_installation_an_upgrade_and_a_removal_are_in_the_next_answer(make_project):
    project = make_project(APP)

    def users_of_cat():
        """From a process that goes on, from the kept graph in a new one, and from the kept table of links."""
        sql = "SELECT count(*) FROM links JOIN symbols ON target = id WHERE qualified = 'Cat.greet'"
        in_table = int(project.text("query", sql).split()[-1])
        return len(project.api.callers("Cat.greet").results), dependents(project, "Cat.greet"), in_table

    assert users_of_cat() == (0, [], 0)
    project.write(installed(SITE))
    assert users_of_cat() == (3, ["main"], 3)
    project.write(installed(SITE, BOXES.replace("True) -> T", "True) -> int")))
    (project.root / SITE / "boxes-2.6.dist-info").rename(project.root / SITE / "boxes-3.0.dist-info")
    assert users_of_cat() == (2, ["main"], 2)
    assert project.api.source("Box.open").notes == ["Installed: boxes 3.0."]
    shutil.rmtree(project.root / SITE / "boxes")
    assert users_of_cat() == (0, [], 0)


def test_a_setting_turns_libraries_off(project):
    assert dependents(project, "Cat.greet") == ["main"]
    assert project.api.definition("Box").total == 1
    project.text("config", "libraries", "false")
    assert dependents(project, "Cat.greet") == []
    with pytest.raises(LodemapError, match="`libraries` is turned off"):
        project.api.source("Box")


@needs_symlinks
@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".venv", "outside"),
        (SITE, "outside/lib/python3.11/site-packages"),
        (f"{SITE}/boxes", "outside/lib/python3.11/site-packages/boxes"),
        (f"{SITE}/boxes.py", "outside/lib/python3.11/site-packages/boxes/core.py"),
        (f"{SITE}/boxes.py", "project/ignored/boxes.py"),
    ],
)
def test_no_symlink_leads_out_of_the_libraries(make_project, tmp_path, link, target):
    make_project(name="outside").write(installed("lib/python3.11/site-packages"))
    project = make_project(APP)
    project.write({".gitignore": ".venv\nignored\n", "ignored/boxes.py": "class Box: ...\n"})
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    (project.root / link).symlink_to(tmp_path.resolve() / target)
    with pytest.raises(LodemapError, match="no installed source declares it"):
        project.api.source("boxes.Box")


def test_no_file_in_an_environment_and_no_path_in_a_question_leads_elsewhere(make_project, tmp_path):
    make_project(name="outside").write(installed("lib/python3.11/site-packages"))
    elsewhere = tmp_path.resolve() / "outside/lib/python3.11/site-packages"
    project = make_project(APP)
    config = f"home = {tmp_path}/outside/bin\ninclude-system-site-packages = true\n"
    project.write({f"{SITE}/more.pth": str(elsewhere), ".venv/pyvenv.cfg": config, ".venv/notes.py": "class Box: ..."})
    around = f"{SITE}/../../../../../outside/lib/python3.11/site-packages/boxes/core.py"
    for symbol in ("boxes.Box", f"{elsewhere}/boxes/core.py", around, ".venv/notes.py", f"{SITE}/more.pth"):
        with pytest.raises(LodemapError):
            project.api.source(symbol)


def test_a_damaged_store_is_made_again(project, lodemap_home):
    expected = project.cli("source", "Box.open")
    stored = [file for file in (lodemap_home / "cache/libraries").rglob("*") if file.is_file()]
    assert len(stored) == 2
    for file in stored:
        file.write_bytes(file.read_bytes()[:20])
    assert project.cli("source", "Box.open") == expected
