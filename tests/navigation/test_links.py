import csv
import io

import pytest
from support import not_on_windows

from lodemap.graph import passes
from lodemap.operations.results import plain

STORES = """
    --- stores.py
    class Store:
        def __init__(self, name): ...
        def save(self): ...
        def flush(self):
            self.save()

    class Disk(Store):
        def save(self):
            super().save()

    class Cloud(Store, dict):
        def sync(self):
            self.save()

    class Mirror(Disk): ...

    class Draft:
        def save(self): ...
    --- app.py
    from stores import Disk as Local, Store

    def run(store: Store, callback):
        store.save()
        disk = Local("a")
        disk.save()
        callback(disk.save)
        print(disk)

    def guess(thing):
        thing.save()

    def main():
        run(Store("b"), print)
    --- tests/test_app.py
    from app import main

    def test_main():
        main()
"""


def places(sites):
    return [f"{site.path}:{site.line}" for site in sites]


def test_callers_of_an_override_add_values_and_dispatch_and_keep_guesses_apart(make_project):
    assert make_project(STORES).text("callers", "Disk.save").splitlines() == [
        "4 call sites of stores.py:8 Disk.save: def save(self)",
        "app.py",
        "  run",
        "    6: disk.save()",
        "    7: callback(disk.save) [read]",
        "    4: store.save() [calls Store.save, which it overrides]",
        "stores.py",
        "  5 Store.flush: self.save() [calls Store.save, which it overrides]",
        "1 guess (same name, but may be something else):",
        "app.py",
        "  11 guess: thing.save()",
        "Nothing else refers to `save`.",
    ]


def test_a_call_on_a_subclass_dispatches_only_to_the_heirs_of_that_subclass(make_project):
    project = make_project(STORES)
    project.write({"more.py": "from stores import Cloud\nclass Drive(Cloud):\n    def save(self): ...\n"})
    assert [site.within for site in project.api.callers("Drive.save").results] == ["run", "Store.flush", "Cloud.sync"]
    assert [row.name for row in project.api.impact("Drive.save", depth=1).results] == [
        "run",
        "Store.flush",
        "Cloud.sync",
    ]
    assert [step.target for step in project.api.trace("Cloud.sync", direction="out").results] == [
        "Drive.save",
        "Store.save",
    ]


def test_a_class_and_its_constructor_have_constructions_as_callers(make_project):
    api = make_project(STORES).api
    assert places(api.callers("stores.py:7").results) == ["app.py:5"]
    assert places(api.callers("Store.__init__").results) == ["app.py:5", "app.py:14"]


def test_an_ambiguous_name_gets_a_section_each_and_they_share_the_limit(make_project):
    answer = make_project(STORES).api.callers("save", limit=4)
    assert [(s.symbol.name, s.total) for s in answer.symbols] == [
        ("Store.save", 4),
        ("Disk.save", 4),
        ("Draft.save", 0),
    ]
    assert [site.symbol for site in answer.results] == ["stores.py#Store.save"] * 2 + ["stores.py#Disk.save"] * 2
    assert answer.total == 8


@pytest.mark.parametrize(
    ("symbol", "options", "why"),
    [
        ("main", {"no_tests": True}, "The filters left out 1."),
        ("Cloud.sync", {}, "A framework, reflection or code outside the project may still use it."),
    ],
)
def test_an_empty_answer_says_why(make_project, symbol, options, why):
    assert make_project(STORES).api.callers(symbol, **options).notes == [f"No resolved callers. {why}"]


def test_rust_tests_beside_the_code_count_as_tests(make_project):
    code = "fn one() {}\nfn two() { one(); }\n#[cfg(test)]\nmod tests {\n    fn t() { super::one(); }\n}\n"
    api = make_project({"src/lib.rs": code}).api
    assert [site.within for site in api.callers("one").results] == ["two", "tests.t"]
    assert [site.within for site in api.callers("one", no_tests=True).results] == ["two"]
    assert [row.name for row in api.impact("one", no_tests=True).results] == ["two"]


def test_unresolved_uses_of_the_name_are_placed(make_project):
    classes = "".join(f"class C{number}:\n    def go(self): ...\n" for number in range(9))
    assert make_project({"a.py": classes + "def f(x):\n    x.go()\n"}).text("callers", "C0.go").splitlines()[1:] == [
        "No resolved callers.",
        "1 more line may refer to `go` (unresolved code):",
        "  a.py:20: x.go()",
    ]


def test_a_component_goes_by_its_name_and_keeps_its_moniker(make_project):
    project = make_project("""
        --- a.ts
        export function go() {}
        --- pet-card.vue
        <script setup>import { go } from "./a"</script>
        <template><p @click="go()" /></template>
        --- Page.vue
        <script setup>import PetCard from "./pet-card.vue"</script>
        <template><PetCard /></template>
    """)
    assert [(row.name, row.on) for row in project.api.impact("go").results if row.name] == [
        ("PetCard", "go"),
        ("Page", "PetCard"),
    ]
    assert project.text("callees", "Page").splitlines() == [
        "1 call of Page.vue:2 Page",
        "  2 -> PetCard pet-card.vue:2",
    ]
    assert [row.moniker for row in project.api.definition("PetCard").results] == ["pet-card.vue#default"]


def test_refs_have_every_role(make_project):
    sites = make_project(STORES).api.refs("Store").results
    assert [(site.path, site.line, site.role) for site in sites] == [
        ("app.py", 1, "import"),
        ("app.py", 3, "type"),
        ("app.py", 14, "call"),
        ("stores.py", 7, "inherit"),
        ("stores.py", 11, "inherit"),
    ]


def test_callees_name_what_leaves_the_project(make_project):
    assert make_project(STORES).text("callees", "run").splitlines()[1:] == [
        "  4 -> Store.save stores.py:3",
        "  5 -> Disk stores.py:7",
        "  6,7 -> Disk.save stores.py:8",
        "Outside the project: print",
        "Local values: callback",
    ]


def test_the_hierarchy_goes_down_and_up(make_project):
    api = make_project(STORES).api
    assert [(row.name, row.depth) for row in api.implementers("Store").results] == [
        ("Disk", 1),
        ("Cloud", 1),
        ("Mirror", 2),
    ]
    assert [(row.name, row.depth) for row in api.supertypes("Mirror").results] == [("Disk", 1), ("Store", 2)]
    assert api.supertypes("Cloud").symbols[0].external == ["dict"]
    assert [row.name for row in api.implementers("Store.save").results] == ["Disk.save"]
    assert [row.name for row in api.supertypes("Disk.save").results] == ["Store.save"]


def test_impact_spreads_through_dispatch_but_not_through_guesses(make_project):
    project = make_project(STORES)
    project.write({"more.py": "from app import guess\ndef outer(x):\n    guess(x)\n"})
    answer = project.api.impact("Disk.save")
    assert [(row.name, row.depth, row.on, row.role) for row in answer.results] == [
        ("run", 1, "Disk.save", "call"),
        ("Store.flush", 1, "Disk.save", "dispatch"),
        ("main", 2, "run", "call"),
        ("test_main", 3, "main", "call"),
    ]
    assert [row.name for row in answer.guesses] == ["guess"]
    assert project.api.impact("Disk.save", depth=1).total == 2


def test_impact_reaches_the_readers_of_an_attribute_that_a_subclass_replaces(make_project):
    code = "def f(): ...\nclass A:\n    table = {}\n    def run(self): self.table\nclass B(A):\n    table = {1: f}\n"
    rows = make_project({"a.py": code}).api.impact("f").results
    assert [(row.name, row.role) for row in rows] == [("B.table", "value"), ("A.run", "dispatch")]


def test_cycles_leave_out_imports_inside_functions_unless_asked(make_project):
    project = make_project("""
        --- a.py
        import b
        --- b.py
        import os
        import c
        --- c.py
        import a
        def later():
            import d
        --- d.py
        import c
    """)
    assert project.text("cycles").splitlines() == [
        "3 files import each other:",
        "  a.py:1 -> b.py",
        "  b.py:2 -> c.py",
        "  c.py:1 -> a.py",
    ]
    (cycle,) = project.api.cycles(deferred=True).results
    assert (cycle.files, [hop.path for hop in cycle.hops]) == (["a.py", "b.py", "c.py", "d.py"], ["c.py", "d.py"])


@not_on_windows("a name can't hold a tab or a quote there")
def test_the_export_is_tab_separated_whatever_the_path(make_project):
    project = make_project({'my "app"\t.py': "def é(f):\n    f(é(len(f)))\n"})
    rows = list(csv.reader(io.StringIO(project.text("export", "calls")), "excel-tab"))
    path = 'my "app"\t.py'
    assert rows == [
        ["path", "line", "col", "name", "target_path", "target_line", "score", "via"],
        [path, "2", "5", "f", "", "", "0", "local"],
        [path, "2", "7", "é", path, "1", "1", "scope"],
        [path, "2", "9", "len", "", "", "0", "external"],
    ]
    assert list(project.api.export_calls())[1] == (path, 2, 7, "é", path, 1, 1.0, "scope")


def test_workers_and_a_bound_on_memory_change_no_row(make_project, monkeypatch):
    files = {f"m{n}.py": f"import m{(n + 1) % 60} as m\ndef f():\n    m.f()\n" for n in range(60)}
    project = make_project(files)
    expected = plain(project.api.export_calls())
    assert len(expected) == 60
    assert project.json("export", "calls", env={"LODEMAP_WORKERS": "3"}) == expected
    monkeypatch.setattr(passes, "MAX_WEIGHT", 0)
    assert plain(project.api.export_calls()) == expected


@pytest.mark.parametrize("symbol", ["save", "Store", "run", "stores.py"])
def test_explore_stays_within_its_budget(make_project, symbol):
    project = make_project(STORES)
    project.api.remember("Saving is slow. " * 30, about="Store.save")
    for budget in (400, 550, 700, 1000, 2500):
        assert len(project.text("explore", symbol, "--budget", str(budget))) <= budget


def test_explore_shows_all_sides_of_a_symbol_and_flags_stale_memories(make_project):
    project = make_project(STORES)
    project.api.remember("Must call the base.", about="Disk.save")
    project.write({"stores.py": (project.root / "stores.py").read_text().replace("super().save()", "Store.save(self)")})
    lines = project.text("explore", "Disk.save", "--path", "stores.py").splitlines()
    assert lines.pop(2).endswith("about stores.py#Disk.save (its code has changed since)")
    assert lines[:-1] == [
        "stores.py:8 Disk.save: def save(self)",
        "Memories (1):",
        "  Must call the base.",
        "Source lines (2):",
        "8     def save(self):",
        "9         Store.save(self)",
        "Overrides (1):",
        "  Store.save stores.py:3",
        "Callers (1):",
        "stores.py",
        "  5 Store.flush: self.save() [calls Store.save, which it overrides]",
        "Callees (1):",
        "  9 -> Store.save stores.py:3",
    ]
    assert lines[-1] == "Reach: dependents within 2 steps: 1; files: 1, of tests: 0; nothing else refers to it"


DELEGATING = {
    "go": """
        --- a.go
        package a
        type Saver interface { Save() }
        type Files interface { Saver; Path() string }
        type Disk struct{}
        func (Disk) Save() {}
        func (Disk) Path() string { return "" }
        type Cloud struct{}
        func (Cloud) Save() {}
        type View struct { Files }
        func run(view View) { view.Save() }
    """,
    "kotlin": """
        --- a.kt
        interface Saver { fun save() }
        interface Files : Saver
        class Disk : Files { override fun save() {} }
        class Cloud : Saver { override fun save() {} }
        class View(files: Files) : Files by files
        fun run(view: View) { view.save() }
    """,
}


@pytest.mark.parametrize(("language", "method"), [("go", "Save"), ("kotlin", "save")])
def test_a_call_that_is_delegated_to_an_interface_reaches_its_implementations(make_project, language, method):
    api = make_project(DELEGATING[language]).api
    for holder, callers in (("Disk", ["run"]), ("Cloud", [])):
        assert [each.within for each in api.callers(f"{holder}.{method}").results] == callers
        assert [each.name for each in api.impact(f"{holder}.{method}").results] == callers
