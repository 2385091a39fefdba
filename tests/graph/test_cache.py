"""Which edits make the graph link other files again."""

from pathlib import Path

import pytest

from lodemap.operations.graphs import graph_of

MAKER = """\
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
class Home:
    def __init__(self):
        self.pet = Cat()
def make(name):
    pet = Cat()
    print(name)
    return pet
def typed() -> Cat:
    return Cat()
"""
USER = "from maker import *\ndef use():\n    make('a').speak()\n    Home().pet.speak()\n"


def link_all(project):
    """How many files that took, and what `use` calls."""
    graph = graph_of(project.session())
    edges = list(graph.edges(["maker.py", "user.py"]))
    calls = sorted((e.line, e.target.name, e.target.line) for e in edges if e.target.short_name == "speak")
    return graph.files_linked, calls


@pytest.mark.parametrize(
    ("old", "new", "files", "speakers"),
    [
        ("print(name)", "print(lambda: Dog())", 1, ["Cat", "Cat"]),
        ("class Cat:", "# moved down\n\nclass Cat:", 1, ["Cat", "Cat"]),
        ("    return pet", "    same = pet\n    return same", 1, ["Cat", "Cat"]),
        ("self.pet = Cat()", "self.pet = make('')", 1, ["Cat", "Cat"]),
        ("    return Cat()", "    return None", 1, ["Cat", "Cat"]),
        ("    pet = Cat()", "    pet = Dog()", 2, ["Dog", "Cat"]),
        ("    print(name)", "    pet = Dog()", 2, ["Dog", "Cat"]),
        ("self.pet = Cat()", "self.pet = Dog()", 2, ["Cat", "Dog"]),
        ("def make(name):", "def make(name) -> Dog:", 2, ["Dog", "Cat"]),
        ("class Cat:", "def first(): ...\nclass Cat:", 2, ["Cat", "Cat"]),
    ],
)
def test_only_an_edit_that_others_can_see_links_them_again(make_project, old, new, files, speakers):
    project = make_project({"maker.py": MAKER, "user.py": USER})
    assert link_all(project)[0] == 2
    project.close()
    edited = MAKER.replace(old, new)
    project.write({"maker.py": edited})
    lines = {name: edited.splitlines().index(f"class {name}:") + 2 for name in speakers}
    assert link_all(project) == (files, [(3 + at, f"{name}.speak", lines[name]) for at, name in enumerate(speakers)])


def test_what_callers_pass_is_inferred_again_after_a_private_edit(make_project):
    caller = "from maker import *\nfrom user import talk\ndef run():\n    talk({}())\n"
    project = make_project(
        {"maker.py": MAKER, "user.py": "def talk(it):\n    it.speak()\n", "c.py": caller.format("Cat")}
    )
    assert [(row.name, row.via) for row in project.api.impact("Cat.speak", depth=1).results] == [("talk", "flow")]
    project.write({"c.py": caller.format("Dog")})
    assert project.api.impact("Cat.speak").results == []


def test_another_process_finds_the_graph_and_ignores_a_damaged_one(make_project):
    project = make_project({"maker.py": MAKER, "user.py": USER})
    project.cli("cycles")
    files, calls = link_all(project)
    assert files == 0
    stored = Path(project.session().index.folder, "graph")
    project.close()
    stored.write_bytes(stored.read_bytes().replace(b"speak", b"spook"))
    assert link_all(project) == (2, calls)
