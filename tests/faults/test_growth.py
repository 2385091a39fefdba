"""Work grows in proportion to the input. It is counted in calls of functions, which a busy machine doesn't change."""

import cProfile
import sys

import pytest

from lodemap.languages.loading import extract


def repeat(size, text):
    return "".join(text.format(this=n, next=n + 1) for n in range(size))


def each(size, path, text):
    return {path.format(this=n): text.format(this=n, next=n + 1) for n in range(size)}


# Each shape of a given size calls `m` that many times.
SHAPES = {
    "assignments to one name": lambda size: {
        "a.py": "class A:\n  def m(self): ...\ndef f():\n" + repeat(size, "  x = A()\n  x.m()\n")
    },
    "members of one class": lambda size: {
        "A.java": "class A { void m() {}\n" + repeat(size, "void f{this}() {{ m(); }}\n") + "}"
    },
    "types with methods in one file": lambda size: {
        "a.go": "package a\n" + repeat(size, "type T{this} struct{{}}\nfunc (t T{this}) m() {{ t.m() }}\n")
    },
    "files that reopen a module": lambda size: {
        "a.rb": "module A\n  def self.m; end\nend\n",
        **each(
            size,
            "c{this}.rb",
            "module A\n  class C{this}\n    def f\n      A.m\n      C{next}.new\n    end\n  end\nend\n",
        ),
    },
    "a barrel": lambda size: {
        "m.ts": "export function m() {}\n",
        "index.ts": "export * from './m';\n" + repeat(size, "export * from './c{this}';\n"),
        **each(size, "c{this}.ts", "export function f{this}() {{}}\n"),
        "use.ts": repeat(size, "import {{ f{this} }} from './index'; f{this}(); m();\n")
        + "import { m } from './index';\n",
    },
}


def work(project, size):
    project.api.index()
    with cProfile.Profile() as profile:
        rows = list(project.api.export_calls())
        project.api.query("SELECT count(*) FROM symbols")
    assert sum(row.name == "m" and row.score > 0.9 for row in rows) == size
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("shape", SHAPES)
def test_twice_the_input_is_about_twice_the_work(make_project, shape):
    work(make_project(SHAPES[shape](2), name="warm"), 2)  # imports are paid for once
    small, large = (work(make_project(SHAPES[shape](size), name=str(size)), size) for size in (320, 640))
    assert large < 2.4 * small


CONDITIONALS = {
    "side by side": lambda size: repeat(
        size, "#ifdef F{this}\n#define V{this} f()\n#else\n#define V{this} 0\n#endif\n"
    ),
    "one name in each": lambda size: repeat(size, "#ifdef F{this}\n#define V f({this})\n#endif\n"),
    "nested": lambda size: repeat(size, "#ifdef F{this}\nint v{this};\n#else\n") + "#endif\n" * size,
    "nested for another system": lambda size: repeat(size, "#ifdef _WIN32\nint v{this};\n") + "#endif\n" * size,
}


def steps_to_extract(header):
    """Counts lines as well as calls, since a comprehension can loop without calling anything."""
    steps = 0

    def count(*event):
        nonlocal steps
        steps += 1
        return count

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        extract("c", header.encode())
    finally:
        sys.settrace(tracer)
    return steps


@pytest.mark.parametrize("shape", CONDITIONALS)
def test_twice_the_preprocessor_conditionals_are_about_twice_the_work(shape):
    _, small, large = (steps_to_extract(CONDITIONALS[shape](size)) for size in (2, 200, 400))
    assert large < 2.2 * small


def test_a_member_beyond_the_limit_of_ancestors_is_found_by_name_not_proof(make_project):
    chain = "class C0:\n  def m(self): ...\n" + repeat(1000, "class C{next}(C{this}): ...\n")
    api = make_project({"a.py": chain + "C200().m()\nC1000().m()\n"}).api
    assert [row.via for row in api.callers("m").results] == ["type", "name"]
    assert api.implementers("C0").total == 1000


def test_among_too_many_overloads_only_an_exact_match_is_sure(make_project):
    overloads = repeat(320, "class T{this} {{}}\n") + "class A {\n" + repeat(320, "void m(T{this} t) {{}}\n") + "}"
    uses = "class B extends T319 { void f(A a, T7 t) {\na.m(t);\na.m(this); } }"
    rows = list(make_project({"A.java": overloads, "B.java": uses}).api.export_calls())
    assert [(row.target_line, row.via) for row in rows if row.line == 2] == [(329, "type")]
    assert {row.via for row in rows if row.line == 3} == {"guess"}


def test_each_use_of_a_much_assigned_variable_sees_its_own_value(make_project):
    classes = "class A:\n  def m(self): ...\nclass B:\n  def m(self): ...\n"
    body = "def f():\n" + "  x = A()\n  x.m()\n  x = B()\n  x.m()\n" * 300
    rows = make_project({"a.py": classes + body}).api.export_calls()
    assert [row.target_line for row in rows if row.name == "m"] == [2, 4] * 300


def test_unused_links_the_sites_of_a_shared_name_once(make_project):
    def work_for(size):
        uses = "Part a; Part b; Part c; Part d; " * 5
        files = each(size, "C{this}.java", "class C{this} {{ static class Part {{}} void f() {{ " + uses + "}} }}")
        project = make_project(files, name=str(size))
        project.api.index()
        with cProfile.Profile() as profile:
            assert project.api.unused(public=True).total == 2 * size  # each class, and its file
        return sum(entry.callcount for entry in profile.getstats() if "bind" in str(entry.code))

    assert work_for(40) < 2.4 * work_for(20)
