"""Text says a thing once, and holds what would otherwise take a second question."""

import pytest

from lodemap.errors import UsageError
from lodemap.surfaces.mcp.tools import tool_table

CALLS = """
    --- a.py
    def f(n): ...
    def g():
        f(1)
        f(2)
        f(1)
    def h():
        f(3)
    f(4)
"""


def test_shared_names_and_text_are_stated_once(make_project):
    assert make_project(CALLS).text("callers", "f").splitlines()[1:] == [
        "a.py",
        "  g",
        "    3,5: f(1)",
        "    4: f(2)",
        "  7 h: f(3)",
        "  8: f(4)",
        "Nothing else refers to `f`.",
    ]


def test_a_path_names_each_file_once(make_project):
    project = make_project({"a.py": "def a(): b()\ndef b(): c()\ndef c(): ...\n"})
    assert project.text("trace", "a.py#a", "c").splitlines() == [
        "Path 1, from a:",
        "a.py",
        "  1 -> b: def a(): b()",
        "  2 -> c: def b(): c()",
    ]


def test_a_long_shared_folder_is_named_once_and_agents_can_pass_the_short_path_back(make_project):
    folder = "src/main/java/org/example/commons/collections"
    files = {f"{folder}/S{n}.java": f"abstract class S{n} extends Base<String> {{}}\n" for n in range(7)}
    project = make_project({**files, f"{folder}/Base.java": "class Base<T> {}\n"})
    assert project.text("implementers", "Base").splitlines()[:4] == [
        f"7 subtypes of {folder}/Base.java:1 Base",
        f".../ is {folder}/",
        ".../S0.java",
        "  1 abstract class S0",
    ]
    assert project.text("implementers", "Base", "--limit", "2").splitlines()[1] == f"{folder}/S0.java"
    source = next(tool for tool in tool_table() if tool.name == "source")
    arguments = source.call({"symbol": ".../S0.java:1"}, str(project.root))[1]
    assert [row.path for row in project.api.source(**arguments).results] == [f"{folder}/S0.java"]


def test_grep_shows_each_line_around_its_hits_once(make_project):
    project = make_project({"a.txt": "hit\r\n  b\r\n  hit\r\nd\r\ne\r\nf\r\ng\r\nh\r\nhit\r\n"})
    assert project.text("grep", "hit", "--around", "2").splitlines() == [
        "a.txt",
        *("  1: hit", "  2-   b", "  3:   hit", "  4- d", "  5- e"),
        *("  7- g", "  8- h", "  9: hit"),
    ]
    with pytest.raises(UsageError, match="from 0 to 20"):
        project.api.grep("hit", around=21)


def test_an_outline_can_leave_out_what_is_private_with_all_that_it_holds(make_project):
    project = make_project({"a.py": "class _A:\n    def f(self): ...\n    def _g(self): ...\ndef h(): ...\n"})
    assert [row.name for row in project.api.outline("a.py", no_private=True).results] == ["h"]
    assert [row.name for row in project.api.outline("_A", no_private=True).results] == ["_A", "_A.f"]


def test_a_leading_hit_names_its_helpers_that_are_named_like_the_question(make_project):
    project = make_project("""
        --- a.py
        def _parcel_ok(p): ...
        def _log(p): ...
        def parcel_label(p): ...
        def weigh_parcel(p):
            _log(p)
            return _parcel_ok(p)
    """)
    assert project.api.search("weigh a parcel").results[0].mentions == [(1, "_parcel_ok")]
    assert "  mentions _parcel_ok (line 1)" in project.text("search", "weigh a parcel").splitlines()


def test_a_site_that_uses_two_symbols_of_a_name_is_listed_once(make_project):
    project = make_project("""
        --- .env.example
        DEMO_MODE=true
        --- env.ts
        import { z } from "zod";
        const schema = z.object({ DEMO_MODE: z.string() });
        const env = schema.parse(process.env);
        export const isDemo = env.DEMO_MODE;
    """)
    text = project.text("refs", "DEMO_MODE")
    assert text.count("export const isDemo") == 1
    assert "1 reference (1 listed above) of env.ts:2" in text


def test_a_long_line_is_cut_around_the_name_and_a_shared_role_is_stated_once(make_project):
    numbers = ", ".join(map(str, range(100, 114)))
    files = {"a.py": "RATE = 1\n", "b.py": f"import a\nprint({numbers}, a.RATE, {numbers})\n# RATE\n"}
    assert make_project({**files, "c.py": "import a\nprint(a.RATE)\n"}).text("refs", "RATE").splitlines()[1:] == [
        "[each: read]",
        "b.py",
        "  2: …09, 110, 111, 112, 113, a.RATE, 100, 101, 102, 103, 104, 105, 106, 107, 108, 1…",
        "c.py",
        "  2: print(a.RATE)",
        "1 more line may refer to `RATE` (comment):",
        "  b.py:3: # RATE",
    ]
