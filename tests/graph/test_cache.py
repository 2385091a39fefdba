"""Exactly which files the graph links again after an edit."""

import re
from pathlib import Path

import pytest
from support import split_files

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
    return len(graph.linked), calls


@pytest.mark.parametrize(
    ("old", "new", "files", "speakers"),
    [
        ("print(name)", "print(lambda: Dog())", 1, ["Cat", "Cat"]),
        ("class Cat:", "# moved down\n\nclass Cat:", 1, ["Cat", "Cat"]),
        ("    return pet", "    same = pet\n    return same", 2, ["Cat", "Cat"]),
        ("self.pet = Cat()", "self.pet = make('')", 2, ["Cat", "Cat"]),
        ("    return Cat()", "    return None", 1, ["Cat", "Cat"]),
        ("    pet = Cat()", "    pet = Dog()", 2, ["Dog", "Cat"]),
        ("    print(name)", "    pet = Dog()", 2, ["Dog", "Cat"]),
        ("self.pet = Cat()", "self.pet = Dog()", 2, ["Cat", "Dog"]),
        ("def make(name):", "def make(name) -> Dog:", 2, ["Dog", "Cat"]),
        ("class Cat:", "def first(): ...\nclass Cat:", 1, ["Cat", "Cat"]),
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


PYTHON = """
--- pets.py
class Cat:
    def speak(self, loud): ...
    def sleep(self): ...
def adopt():
    return Cat()
def feed(): ...
--- speaks.py
from pets import adopt
adopt().speak()
--- feeds.py
from pets import feed
feed()
--- waits.py
import pets
pets.groom()
--- absent.py
from toys import ball
ball()
--- alone.py
def idle(): ...
"""
JAVA = """
--- zoo/Text.java
package zoo;
public class Text {
    public static String clean(String s) { return s; }
    public static int count(String s) { return 0; }
}
--- zoo/Cleans.java
package zoo;
class Cleans { void run() { Text.clean("a"); } }
--- zoo/Counts.java
package zoo;
class Counts { void run() { Text.count("a"); } }
--- zoo/Waits.java
package zoo;
class Waits { Late late; }
"""
TYPESCRIPT = """
--- tsconfig.json
{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
--- src/util/index.ts
export function help() {}
--- src/aliased.ts
import { help } from "@/util";
help();
--- src/relative.ts
import { help } from "./util";
help();
--- src/alone.ts
export const one = 1;
"""


def link_everything(project):
    session = project.session()
    graph = graph_of(session)
    graph.link(session.snapshot.languages)
    return sorted(re.sub(r".*/|\..*", "", path) for path in graph.linked)


@pytest.mark.parametrize(
    ("files", "path", "old", "new", "linked"),
    [
        (PYTHON, "pets.py", "class Cat:", "def first(): ...\nclass Cat:", "pets"),
        (PYTHON, "pets.py", "def feed(): ...", "def feed(food): ...", "feeds pets"),
        (PYTHON, "pets.py", "loud", "quiet", "pets speaks"),
        (PYTHON, "pets.py", "return Cat()", "return None", "pets speaks"),
        (PYTHON, "pets.py", "def feed", "def groom(): ...\ndef feed", "pets waits"),
        (PYTHON, "toys.py", "", "def ball(): ...", "absent toys"),
        (PYTHON, "toys/__init__.py", "", "def ball(): ...", "__init__ absent"),
        (PYTHON, "other.py", "", "def ball(): ...", "other"),
        (PYTHON, "alone.py", "", None, ""),
        (PYTHON, "pets.py", "", None, "feeds speaks waits"),
        (JAVA, "zoo/Text.java", "return 0;", "int n = s.length(); return n;", "Text"),
        (JAVA, "zoo/Text.java", "return s;", 'return "/a";', "Cleans Text"),  # a returned string may be a URL
        (JAVA, "zoo/Text.java", "class Text {", "class Text {\n    static void added() {}", "Text"),
        (JAVA, "zoo/Text.java", "class Text {", "class Text {\n    static void clean(int i) {}", "Cleans Text"),
        (JAVA, "zoo/Late.java", "", "package zoo;\nclass Late {}", "Late Waits"),
        (JAVA, "zoo/Other.java", "", "package zoo;\nclass Other {}", "Other"),
        (TYPESCRIPT, "src/util.ts", "", "export function help() {}", "aliased relative util"),
        (TYPESCRIPT, "tsconfig.json", "./src/*", "./lib/*", "aliased"),
    ],
    ids=lambda value: "" if "---" in str(value) else None,
)
def test_an_edit_links_again_only_the_files_that_read_what_it_changed(make_project, files, path, old, new, linked):
    files = split_files(files)
    project = make_project(files)
    link_everything(project)
    if new is None:
        (project.root / path).unlink()
    else:
        project.write({path: files.get(path, "").replace(old, new)})
    assert link_everything(project) == linked.split()


def test_a_question_about_one_symbol_links_only_the_files_that_name_it(make_project):
    project = make_project(split_files(PYTHON))
    assert [row.path for row in project.api.impact("feed").results] == ["feeds.py"]
    assert graph_of(project.session()).linked == {"feeds.py"}
    project.write({"alone.py": "def busy(): ..."})
    assert [row.path for row in project.api.impact("feed").results] == ["feeds.py"]
    assert graph_of(project.session()).linked == set()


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
    project.cli("architecture")
    files, calls = link_all(project)
    assert files == 0
    stored = Path(project.session().index.folder, "graph")
    project.close()
    stored.write_bytes(stored.read_bytes().replace(b"speak", b"spook"))
    assert link_all(project) == (2, calls)


def test_routes_and_unused_code_follow_an_edit_to_another_file(make_project):
    app = "from flask import Flask\nfrom paths import HOME\napp = Flask('a')\n@app.route(HOME)\ndef home(): ...\n"
    project = make_project({"app.py": app, "paths.py": "HOME = '/a'\ndef _spare(): ...\n", "other.py": "x = 1\n"})
    assert [route.url for route in project.api.routes().results] == ["/a"]
    assert [row.name for row in project.api.unused().results] == ["_spare"]
    project.write({"paths.py": "HOME = '/b'\ndef _spare(): ...\n"})
    assert [route.url for route in project.api.routes().results] == ["/b"]
    project.write({"other.py": "from paths import _spare\n_spare()\n"})
    assert project.api.unused().results == []
    project.write({"other.py": "x = 1\n", "README.md": "Nothing.\n"})
    assert [row.name for row in project.api.unused().results] == ["_spare"]
    project.write({"README.md": "Call `_spare`.\n"})
    assert project.api.unused().results == []


def test_an_override_of_another_name_is_found_without_linking_everything(make_project):
    project = make_project("""
        --- ops.h
        struct ops { void (*open)(void); };
        --- disk.c
        #include "ops.h"
        void disk_open(void) {}
        struct ops disk = { .open = disk_open };
        --- other.c
        void other(void) {}
    """)
    graph = graph_of(project.session())
    (field,) = [node for node in graph.nodes("ops.h") if node.short_name == "open"]
    assert [edge.source.name for edge in graph.overriding(field)] == ["disk_open"]
    assert "other.c" not in graph.linked
