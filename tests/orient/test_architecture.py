import random

import pytest

from lodemap.errors import LodemapError
from lodemap.graph.digraphs import reaches, successors_in
from lodemap.orient.clusters import clusters_in
from lodemap.orient.layers import layers_of
from lodemap.orient.modules import short_names, split_into_modules

APP = """
    --- app/web/views.py
    from app.db.rows import load
    def show():
        load()
        load()
    def fail(): ...
    --- app/db/rows.py
    from app.util.text import clean
    def load():
        clean()
    --- app/db/errors.py
    from app.web.views import fail
    --- app/util/text.py
    def clean(): ...
    --- app/alone.py
    --- tests/test_all.py
    from app.web.views import show
    --- vendor/lib.py
    from app.web.views import show
"""


def weights(project):
    return {(each.from_, each.to): each.weight for each in project.api.architecture().dependencies}


def test_a_large_project_counts_only_what_is_named_outright(make_project, monkeypatch):
    files = """
        --- web/Page.cs
        using Db;
        using Text;
        class Page {
            Table rows = new Table();
            string Show(string title) {
                rows.Load();
                return title.Cleaned();
            }
        }
        --- db/Table.cs
        namespace Db;
        public class Table { public void Load() {} }
        --- text/Cleaning.cs
        namespace Text;
        public static class Cleaning { public static string Cleaned(this string text) => text; }
    """
    whole = weights(make_project(files))
    monkeypatch.setattr("lodemap.operations.orient.inputs.MOST_FILES_LINKED_WHOLE", 2)
    large = make_project(files, name="large")
    assert weights(large) == {("web", "db"): whole["web", "db"] - 1, ("web", "text"): whole["web", "text"]}
    assert large.api.architecture().notes == [
        "At this size the weights leave out uses of objects' members. `architecture FOLDER` counts those."
    ]


def test_a_giant_project_counts_only_imports(make_project, monkeypatch):
    monkeypatch.setattr("lodemap.operations.orient.inputs.MOST_FILES_LINKED_WHOLE", 2)
    monkeypatch.setattr("lodemap.operations.orient.inputs.MOST_FILES_BELOW_A_GIANT", 2)
    project = make_project(APP)
    assert weights(project) == {("web", "db"): 1, ("db", "util"): 1, ("db", "web"): 1}
    project.write({"app/alone.py": "import os\nfrom app.util import text\n"})
    answer = project.api.architecture()
    assert answer.hotspots[0] == ("text.py", "app/util/text.py", 1, 2)
    assert answer.notes == ["At this size the weights leave out all but imports. `architecture FOLDER` counts those."]
    assert project.api.map().central_symbols[0].path == "app/web/views.py"
    assert project.api.view().notes[0].startswith("Source and symbols are left out")


def test_modules_stand_in_layers_and_the_lighter_side_of_a_cycle_is_named(make_project):
    assert make_project(APP).text("architecture").splitlines() == [
        "4 modules by layer, from the top; -> what each uses, and how many references.",
        "Files set aside: 1 test, 1 vendored.",
        "Modules are in app/",
        "   1 web (5 lines) -> db 3",
        "   2 db (2 files, 4 lines) -> util 2, web 1",
        "   3 util (1 line)",
        "Unconnected: alone.py",
        "Cycles (each of these reaches the others)",
        "  db, web",
        "Dependencies against the layers",
        "  db -> web 1, as at app/db/errors.py:1",
        "Hotspots",
        "  load app/db/rows.py:2, used by 1 file",
        "  clean app/util/text.py:1, used by 1 file",
        "  fail app/web/views.py:5, used by 1 file",
    ]


def test_a_path_is_described_by_its_own_parts(make_project):
    project = make_project(APP)
    assert [module.name for module in project.api.architecture("app/db").modules] == ["rows.py", "errors.py"]
    assert [module.name for module in project.api.architecture("tests").modules] == ["test_all.py"]
    with pytest.raises(LodemapError, match="no source files in nowhere"):
        project.api.architecture("nowhere")


def test_closely_tied_modules_form_clusters(make_project):
    files = {f"{name}.py": f"def {name}(): ...\n" for name in "bcef"}
    files["a.py"] = "from b import b\nfrom c import c\nb()\nc()\nimport d\n"
    files["d.py"] = "from e import e\nfrom f import f\ne()\nf()\n"
    assert make_project(files).api.architecture().clusters == [["a.py", "b.py", "c.py"], ["d.py", "e.py", "f.py"]]


@pytest.mark.parametrize("seed", range(20))
def test_planted_clusters_are_found_despite_stray_ties(seed):
    chance = random.Random(seed)
    planted = [[f"{group}{member}" for member in range(chance.randint(4, 8))] for group in "abcde"]
    modules = [module for group in planted for module in group]
    weights = {tuple(chance.sample(modules, 2)): 1 for _ in range(15)}
    weights |= {(a, b): chance.randint(5, 20) for group in planted for a in group for b in group if a < b}
    assert sorted(map(sorted, clusters_in(weights))) == planted


def test_mermaid_keeps_names_as_text(make_project):
    project = make_project({"a];x#.py": "import b\n", "b.py": "", "c.py": ""})
    assert project.text("architecture", "--format", "mermaid", "--limit", 2).splitlines() == [
        "flowchart TD",
        '  m0["a#93;#59;x#35;.py"]',
        '  m1["b.py"]',
        "  m0 -->|1| m1",
        "  %% ... 1 more; a limit of 3 shows all",
    ]


@pytest.mark.parametrize(
    ("paths", "packages", "expected"),
    [
        ("src/main/java/a/web/A.java src/main/java/a/db/B.java", "", "db web"),
        ("gin.go tree.go render/json.go render/xml.go", "", "./* render"),
        ("crates/a/src/lib.rs crates/a/src/x.rs crates/b/src/lib.rs", "crates/a crates/b", "a b"),
        ("src/lib.rs src/net.rs src/net/tcp.rs src/fs.rs", "", "fs.rs lib.rs net"),
        ("jv.c jv.h main.c util.c", "", "jv.* main.c util.c"),
    ],
)
def test_modules_follow_each_ecosystems_layout(paths, packages, expected):
    modules = split_into_modules(dict.fromkeys(paths.split(), 1), packages.split())
    assert " ".join(short_names(modules).values()) == expected


@pytest.mark.parametrize("seed", range(100))
def test_any_files_are_divided_into_several_modules_with_distinct_names(seed):
    chance = random.Random(seed)
    sizes = {
        "/".join(chance.choices(["src", "a", "b", "a-b"], k=chance.randint(1, 4))) + ending: chance.randint(1, 900)
        for ending in chance.choices([".rs", ".c", ".h", ".go", ".py"], k=chance.randint(2, 12))
    }
    modules = split_into_modules(sizes, chance.sample(["", "a", "src/a", "b"], 2))
    assert sorted(path for module in modules for path in module.files) == sorted(sizes)
    assert len(modules) > 1 or len(sizes) == 1
    assert len(set(short_names(modules).values())) == len(modules)


@pytest.mark.parametrize("seed", range(20))
def test_only_a_dependency_in_a_cycle_runs_against_the_layers(seed):
    chance = random.Random(seed)
    weights = {tuple(chance.sample("abcdefgh", 2)): chance.randint(1, 50) for _ in range(14)}
    layer = layers_of(weights)
    for user, used in weights:
        assert layer[user] < layer[used] or reaches(successors_in(weights), used, user)


def test_methods_declared_away_from_their_type_count_towards_it(make_project):
    project = make_project("""
        --- go.mod
        module example.com/app
        --- store/store.go
        package store
        type Store struct{}
        var Default *Store
        --- store/load.go
        package store
        func (s *Store) Load() {}
        --- main.go
        package main
        import "example.com/app/store"
        func main() { store.Default.Load() }
    """)
    answer = project.api.architecture()
    assert [(hotspot.name, hotspot.users) for hotspot in answer.hotspots] == [("Store", 2), ("Default", 1)]
    assert answer.entry_points == [("main function", "main.go", 3)]


def test_rusts_inline_tests_make_no_dependency(make_project):
    project = make_project("""
        --- Cargo.toml
        [package]
        name = "app"
        --- src/lib.rs
        mod high;
        mod low;
        --- src/high.rs
        pub fn top() { crate::low::base() }
        --- src/low.rs
        pub fn base() {}
        #[cfg(test)]
        mod tests {
            use crate::high::top;
            #[test] fn works() { top() }
        }
    """)
    used = {(edge.from_, edge.to) for edge in project.api.architecture().dependencies if edge.from_ != "lib.rs"}
    assert used == {("high.rs", "low.rs")}


def test_source_that_is_not_indexed_is_counted(make_project):
    project = make_project({"a.py": "", "b.py": b"\0"})
    assert project.api.architecture().notes[0].startswith("Source files missing from the index: 1.")


def test_a_header_does_not_depend_on_what_implements_it(make_project):
    project = make_project("""
        --- include/db.h
        int open_db(int mode);
        static inline int open_default(void) { return open_db(0); }
        --- store/db.c
        #include "../include/db.h"
        int open_db(int mode) { return mode; }
    """)
    assert [(edge.from_, edge.to) for edge in project.api.architecture().dependencies] == [("store", "include")]


def test_a_ruby_module_that_only_wraps_is_neither_a_hotspot_nor_a_dependency(make_project):
    project = make_project("""
        --- lib/shop/cart.rb
        module Shop
          class Cart
            def total = 0
          end
        end
        --- lib/shop/till.rb
        module Shop
          class Till
            def open = Shop::Cart.new
          end
        end
        --- lib/shop/version.rb
        module Shop
          VERSION = "1"
        end
    """)
    answer = project.api.architecture()
    assert [hotspot.name for hotspot in answer.hotspots] == ["Shop.Cart"]
    assert [(edge.from_, edge.to) for edge in answer.dependencies] == [("till.rb", "cart.rb")]


def test_benchmarks_examples_and_tests_are_no_entry_points(make_project):
    mains = ["src/shop.c", "src/cart_perftest.c", "tools/cart/example/demo.c", "src/example/kept.c"]
    files = dict.fromkeys(mains, "int main(void) { return 0; }")
    files["smoke/src/main/java/SmokeTest.java"] = "class SmokeTest { public static void main(String[] a) {} }"
    assert [e.path for e in make_project(files).api.architecture().entry_points] == ["src/shop.c", "src/example/kept.c"]


def test_no_tests_holds_even_where_there_is_nothing_else(make_project):
    project = make_project(APP)
    assert project.text("architecture", "--no-tests") == project.text("architecture")
    with pytest.raises(LodemapError, match="no source files other than tests in tests"):
        project.api.architecture("tests", no_tests=True)


def test_services_are_joined_by_their_calls_and_events(make_project):
    project = make_project("""
        --- shop.proto
        service CartService { rpc AddItem(Item) returns (Item); }
        --- web/go.mod
        module web
        --- web/main.go
        package main
        func main() { cl := pb.NewCartServiceClient(conn); cl.AddItem(ctx, nil) }
        --- cart/Dockerfile
        --- cart/server.js
        const grpc = require("grpc")
        function addItem() { bus.emit("item.added") }
        server.addService(shop.CartService.service, { addItem })
        --- mail/package.json
        {"name": "mail"}
        --- mail/listen.js
        bus.on("item.added", () => {})
    """)
    answer = project.api.architecture()
    assert [(each.from_, each.to, each.by, each.names) for each in answer.connections] == [
        ("cart", "mail", "event", ["item.added"]),
        ("web", "cart", "gRPC", ["AddItem"]),
    ]
    assert [(edge.from_, edge.to) for edge in answer.dependencies] == [("web", "cart")]
    assert "-->|gRPC 1|" in project.text("architecture", "--format", "mermaid")
    assert "- web -> cart by gRPC (1 site): AddItem" in project.text("map").splitlines()
