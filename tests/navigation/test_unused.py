import random

import pytest

CODE = """
    --- app/code.py
    import unittest
    from framework import route

    SPARE = 1
    LIMIT = 2

    def dead(): ...
    def only_itself():
        only_itself()
    def called():
        return LIMIT
    def passed(): ...
    def in_a_string(): ...
    def in_a_template(): ...
    def only_tested(): ...
    def _hidden(): ...

    @route("/")
    def handler(): ...

    class Orphan:
        def method(self): ...

    class Base:
        def step(self): ...
        def maybe(self): ...
        def visit_leaf(self): ...
        def idle(self): ...
        def __len__(self): ...

    class Heir(Base):
        def step(self): ...

    class Runner(unittest.TextTestRunner):
        def run(self, test): ...

    def main(thing, kind):
        called(), map(passed, []), Heir(), Base().step(), thing.maybe()
        getattr(thing, "visit_" + kind), getattr(thing, "in_a_string")
    --- app/page.html
    {{ in_a_template }}
    --- tests/test_code.py
    from app.code import only_tested
    def test_nothing(): ...
"""


def names(answer):
    return [row.name for row in answer.results]


def test_an_application_lists_all_that_nothing_can_reach(make_project):
    project = make_project(CODE)
    project.write({"app/__main__.py": "from app.code import main\nmain()\n"})
    assert names(project.api.unused()) == ["SPARE", "dead", "only_itself", "_hidden", "Orphan", "Base.idle"]
    project.write({"app/page.html": "{{ dead }}"})
    assert names(project.api.unused())[:3] == ["SPARE", "only_itself", "in_a_template"]


def test_what_a_library_or_a_plugin_loader_may_call_is_left_out(make_project):
    project = make_project("""
        --- a.py
        import asyncio, importlib
        class Echo(asyncio.BufferedProtocol):
            def data_received(self, data): ...
        def get_engine(): ...
        def get_nothing(): ...
        importlib.import_module("a").get_engine(Echo())
    """)
    assert names(project.api.unused(public=True)) == ["get_nothing"]


def test_a_library_keeps_its_public_api_unless_asked(make_project):
    project = make_project(CODE)
    project.write({"pyproject.toml": '[project]\nname = "app"\n'})
    assert project.text("unused").splitlines() == [
        "app/code.py",
        "  16-16 function _hidden",
        "Reflection or code outside the project may still use these.",
        "A library's public API is left out; `public` includes it.",
    ]
    assert project.api.unused(public=True).total == 6


def test_what_asp_net_calls_by_name_is_used(make_project):
    project = make_project("""
        --- App.cs
        class Startup {
            public void ConfigureServices(IServiceCollection services) {}
            public void Forgotten() {}
        }
        class Program {
            static void Main() { Host.UseStartup<Startup>(); }
        }
    """)
    assert [row.name for row in project.api.unused(public=True).results] == ["Startup.Forgotten"]


@pytest.mark.parametrize(
    ("path", "source", "dead"),
    [
        ("site/settings.py", "USE_TZ = True\ndef helper(): ...\n", "helper"),
        ("Dto.java", "class Dto { public int getAge() { return 1; }\n private int getOld() { return 1; } }\n"
         "class App { public static void main(String[] a) { new Dto(); } }", "Dto.getOld"),
        ("a.go", "package main\ntype tag struct{}\nfunc (t *tag) Register() {}\nfunc (t *tag) spare() {}\n"
         "func main() { _ = &tag{} }\n", "tag.spare"),
        ("Coin.cs", "using UnityEngine;\npublic class Coin : MonoBehaviour { void Awake() {}\n void Spare() {} }",
         "Coin.Spare"),
        ("a.php", "<?php class A { function run($k) { $f = camel('filter_' . $k); $this->$f(); }\n"
         "private function filterOld() {}\n private function spare() {} }\n(new A())->run('old');", "A.spare"),
    ],
)  # fmt: skip
def test_what_a_framework_or_a_serialiser_reaches_by_custom_is_left_out(make_project, path, source, dead):
    assert names(make_project({path: source}).api.unused(public=True)) == [dead]


def rows(listed):
    return [(row.name, row.why, row.also_at) for row in listed]


def test_chains_and_cycles_of_dead_code_are_found_in_one_run(make_project):
    project = make_project("""
        --- app/__main__.py
        from app.text import shared, trim
        def old():
            return trim(shared())
        def ping():
            return pong()
        def pong():
            return ping()
        print(shared())
        --- app/text.py
        WIDTH = 3
        def shared(): ...
        def trim(text):
            return text[:WIDTH]
    """)
    assert rows(project.api.unused().results) == [
        ("old", "", []),
        ("ping", "only used by pong", []),
        ("pong", "only used by ping", []),
        ("WIDTH", "only used by trim", []),
        ("trim", "only used by old", ["app/__main__.py:1"]),
    ]
    project.write({"app/cli.py": "from app.__main__ import old\nold()\n"})
    assert names(project.api.unused()) == ["ping", "pong"]


@pytest.mark.parametrize("seed", range(3))
def test_what_is_listed_is_what_no_chain_of_calls_reaches(make_project, seed):
    chance = random.Random(seed)
    calls = {number: chance.sample(range(30), chance.randint(0, 2)) for number in range(30)}
    files = {"go.mod": "module m\n", "main.go": "package main\nfunc main() { f0(); f1(); f2() }\n"}
    for number, callees in calls.items():
        path = f"part{number % 4}.go"
        files[path] = (
            files.get(path, "package main\n") + f"func f{number}() {{ {''.join(f'f{c}();' for c in callees)} }}\n"
        )
    reached = [0, 1, 2]
    for number in reached:
        reached += set(calls[number]) - set(reached)
    listed = {row.name for row in make_project(files).api.unused(limit=99).results if row.kind != "file"}
    assert listed == {f"f{number}" for number in calls if number not in reached}


WEB = """
    --- package.json
    {"private": true, "dependencies": {"next": "15"}, "scripts": {"seed": "tsx tools/fill.ts"}}
    --- app/page.tsx
    import { Card, Badge } from "../ui";
    import * as icons from "../ui/icons";
    import * as sizes from "../ui/sizes";
    export const metadata = { all: Object.keys(icons), small: sizes.SMALL };
    export default function Page() { return <Card load={import(`../locales/${Badge}.ts`)} />; }
    --- app/layout.tsx
    export default function Layout() {}
    --- locales/en.ts
    export default { yes: "yes" };
    --- tools/fill.ts
    export function fill() {}
    --- ui/index.ts
    export * from "./card";
    export { Badge, Pill } from "./badge";
    --- ui/badge.ts
    export const Badge = wrap(function Badge() {});
    export const Pill = "pill";
    export const timer = startTimer();
    --- ui/card.tsx
    const Card = () => "Footer";
    const Footer = () => null;
    Footer.displayName = "Footer";
    export { Card, Footer };
    declare module "next" { interface Options { dark: boolean } }
    --- ui/icons.ts
    export const star = 1;
    --- ui/sizes.ts
    export const SMALL = 1;
    export const LARGE = 2;
    --- ui/old.tsx
    import Older from "./older";
    export default function Old() { return <Older />; }
    --- ui/older.tsx
    export default function Older() {}
    --- jobs/nightly.ts
    export default function run() {}
"""


def test_unused_files_and_exports_are_listed_with_what_goes_with_them(make_project):
    assert make_project(WEB).text("unused").splitlines() == [
        "ui/badge.ts",
        "  2-2 constant Pill [also remove at ui/index.ts:2]",
        "ui/card.tsx",
        "  2-2 function Footer [also remove at line 3, line 4]",
        "ui/old.tsx (the whole file: Old)",
        "ui/older.tsx (the whole file: Older) [only used by ui/old.tsx]",
        "ui/sizes.ts",
        "  2-2 constant LARGE",
        "2 guesses (perhaps unused; check first):",
        "jobs/nightly.ts (the whole file) [nothing imports its file, but a tool may load that for where it is]",
        "ui/badge.ts",
        "  3-3 constant timer [computing its value may have an effect]",
        "Reflection or code outside the project may still use these.",
    ]


@pytest.mark.parametrize(
    "loader", ['import.meta.glob(["./widgets/*.{js,ts}"])', 'require.context("./widgets")', "import(`./widgets/${x}`)"]
)
def test_a_pattern_imports_every_file_that_fits(make_project, loader):
    widget = "export default function mount() {}\n"
    files = {"src/main.js": f"use({loader});\n", "src/widgets/clock.js": widget, "src/other/clock.js": widget}
    project = make_project(files)
    assert [row.path for row in project.api.unused().guesses] == ["src/other/clock.js"]
    assert "src/main.js" in project.text("impact", "src/widgets/clock.js")
    assert "src/main.js" not in project.text("impact", "src/other/clock.js")


def test_a_script_s_functions_are_global(make_project):
    page = '<script src="a.js"></script><script src="b.js"></script><a onclick="clicked()">'
    script = "function shared() {}\nfunction clicked() {}\nfunction spare() {}\n"
    project = make_project({"index.html": page, "a.js": script, "b.js": "shared();\n"})
    assert names(project.api.unused(public=True)) == ["spare"]


def test_a_component_s_markup_uses_its_constants(make_project):
    project = make_project("""
        --- package.json
        {"private": true}
        --- src/main.ts
        import App from "./App.vue";
        mount(App);
        --- src/App.vue
        <template><p ref="list">{{ size }}</p></template>
        <script setup lang="ts">
        defineProps<{ size: number }>();
        const size = 1;
        const list = null;
        const spare = 2;
        </script>
    """)
    assert [name.rpartition(".")[2] for name in names(project.api.unused())] == ["spare"]


def test_a_patch_on_a_library_and_accessors_that_share_a_line_stay(make_project):
    project = make_project("""
        --- fetch.rb
        require "net/https"
        module Net
          class HTTP
            private
            def conn_address; end
          end
        end
        class Fetcher
          attr_accessor :debug, :last_result
          def run; end
          def spare; end
        end
        Net::HTTP.start(Fetcher.new.debug, Fetcher.new.run)
    """)
    assert names(project.api.unused(public=True)) == ["Fetcher.spare"]


def test_a_comment_keeps_nothing_and_a_document_makes_a_guess(make_project):
    project = make_project("""
        --- app/__main__.py
        # See commented.
        def commented(): ...
        def documented():
            helper()
        def helper(): ...
        print("start")
        --- README.md
        Call `documented` first.
    """)
    answer = project.api.unused()
    assert (names(answer), rows(answer.guesses)) == (["commented"], [("documented", "README.md:1 mentions it", [])])


def test_a_module_that_a_string_names_is_in_use(make_project):
    used = "def run(): ...\n"
    main = 'from app import a, b, c\nload("app.named"), a.run(), b.run(), c.run()\n'
    files = {f"app/{name}.py": used for name in "abc"} | {"app/__main__.py": main}
    project = make_project(files | {"app/named.py": "def setup(): ...\n", "app/lost.py": "def gone(): ...\n"})
    assert [(row.kind, row.name) for row in project.api.unused().results] == [
        ("file", "app/lost.py"),
        ("function", "gone"),
    ]


def test_a_type_takes_its_methods_along_and_numbered_constants_stay(make_project):
    project = make_project("""
        --- go.mod
        module m
        --- main.go
        package main
        const (
            first = iota
            second
        )
        // Old is documented, as is the custom.
        type Old struct{}
        type Kept struct{}
        func (k Kept) Run() {}
        func (k Kept) Stop() {}
        func (k Kept) MarshalJSON() {}
        //export called
        func called() {}
        func main() { println(second); Kept{}.Run() }
        --- old.go
        package main
        func (o *Old) String() string { return "" }
    """)
    assert names(project.api.unused()) == ["Old", "Kept.Stop", "old.go", "Old.String"]


def test_a_mixin_and_a_helper_module_are_used_through_their_members(make_project):
    project = make_project("""
        --- serve.py
        import library
        class Quiet:
            def log_message(self): ...
            def hush(self): ...
        class Handler(Quiet, library.Handler): ...
        Quiet().hush()
        --- helpers.rb
        module Prices
          def price_tag; end
          def old_tag; end
        end
        --- show.html.erb
        <%= price_tag %>
    """)
    answer = project.api.unused(public=True)
    assert [row.name for row in answer.results + answer.guesses] == ["Prices.old_tag"]


def test_a_static_that_a_macro_declares_in_a_function_is_seen_by_its_body(make_project):
    project = make_project({"src/main.rs": "fn main() {\n thread_local! { static SEEN: u8 = 0; }\n SEEN.get();\n}\n"})
    assert [row.line for row in project.api.refs("SEEN").results] == [3]
    assert names(project.api.unused()) == []


def test_what_gobjects_macros_paste_together_is_in_use(make_project):
    project = make_project("""
        --- main.c
        struct _MyApp { int count; };
        G_DEFINE_TYPE(MyApp, my_app, GTK_TYPE_APPLICATION)

        static void my_app_dispose(GObject *object) {}
        static void my_app_class_init(MyAppClass *klass) { klass->dispose = my_app_dispose; }
        static void my_app_init(MyApp *self) {}
        static void other_init(void) {}
        int main(void) { return 0; }
    """)
    assert names(project.api.unused()) == ["other_init"]


def test_a_directive_in_vues_markup_uses_its_constant(make_project):
    project = make_project("""
        --- main.js
        import Form from "./Form.vue";
        console.log(Form);
        --- Form.vue
        <script setup>
        const vAutoFocus = (element) => element.focus();
        const vSpare = (element) => element.blur();
        </script>
        <template><input v-auto-focus.lazy /></template>
    """)
    assert names(project.api.unused()) == ["vSpare"]
    assert [row.line for row in project.api.refs("vAutoFocus").results] == [5]


def test_scalas_implicit_definitions_are_used_without_their_names(make_project):
    project = make_project("""
        --- Main.scala
        object Main {
          implicit def textOf(count: Int): String = count.toString
          private implicit val order: Ordering[Int] = Ordering.Int.reverse
          def spare(): Int = 1
          def main(arguments: Array[String]): Unit = List(1).sorted
        }
    """)
    assert names(project.api.unused()) == ["Main.spare"]


def test_what_c_uses_without_writing_its_name_is_left_out(make_project):
    project = make_project("""
        --- object.h
        #define CLASS(name) (&name ## _class)
        typedef struct State_ { int count; } State;
        typedef enum Mode_ { FAST, SLOW } Mode;
        enum Level { LOW, HIGH };
        enum Spare { IDLE };
        --- main.c
        #define _GNU_SOURCE 1
        #define SPARE_SIZE 1
        #include "object.h"
        static const int panel_class = 1;
        int main(void) { State state = {HIGH}; return *CLASS(panel) + state.count + FAST; }
    """)
    assert names(project.api.unused()) == ["SPARE_SIZE", "Spare"]


def test_accessors_and_built_names_in_php_are_left_out(make_project):
    project = make_project("""
        --- index.php
        <?php
        class Export {
            public function run($format) { return $this->{'produce' . ucfirst($format)}(); }
            public function getTitle() {}
            private function produceCsv() {}
            private function spare() {}
        }
        (new Export())->run('csv');
    """)
    assert names(project.api.unused()) == ["Export.spare"]


def test_astro_uses_the_type_of_a_components_props(make_project):
    card = "---\ninterface Props { title: string }\ninterface Spare {}\n---\n<p>{Astro.props.title}</p>\n"
    project = make_project({"main.js": "import Card from './Card.astro';\nconsole.log(Card);\n", "Card.astro": card})
    assert names(project.api.unused()) == ["Spare"]


def test_the_module_around_a_class_that_a_framework_finds_is_in_use(make_project):
    project = make_project("""
        --- app/users.rb
        module Admin
          module Menus
            class UsersController < ActionController::Base
            end
          end
        end
        module Spare
          class Plain
          end
        end
    """)
    assert names(project.api.unused(public=True)) == ["Spare"]


@pytest.mark.parametrize(("exports", "expected"), [("", ["spare"]), (', "main": "dist/all.js"', [])])
def test_a_package_that_is_started_and_offers_nothing_is_an_application(make_project, exports, expected):
    project = make_project(f"""
        --- package.json
        {{"scripts": {{"start": "next start"}}, "dependencies": {{"next": "15"}}{exports}}}
        --- app/page.js
        import {{ title }} from "../lib/texts";
        export default function Page() {{ return title(); }}
        --- lib/texts.js
        export function title() {{}}
        export function spare() {{}}
    """)
    assert names(project.api.unused()) == expected


def test_a_class_that_another_source_set_also_declares_is_left_out(make_project):
    main = "package a;\npublic class Main { public static void main(String[] words) { new Pool(); } }\n"
    files = {
        "src/main/java/a/Main.java": main,
        "src/main/java/a/Pool.java": "package a;\nclass Pool {}\n",
        "src/main/java21/a/Pool.java": "package a;\nclass Pool {}\n",
        "src/main/java/b/Pool.java": "package b;\nclass Pool {}\n",
    }
    assert {row.path for row in make_project(files).api.unused().results} == {"src/main/java/b/Pool.java"}


def test_a_private_heir_in_csharp_may_be_found_by_a_library(make_project):
    project = make_project("""
        --- Program.cs
        class Program {
            static void Main() {}
            private class Mapping : AutoMapper.Profile {}
            private class Spare {}
        }
    """)
    answer = project.api.unused()
    assert (names(answer), [row.name for row in answer.guesses]) == (["Program.Spare"], ["Program.Mapping"])


def test_the_types_that_the_standard_library_of_cpp_asks_for_are_in_use(make_project):
    code = "struct Walk {\n using difference_type = long;\n using spare = int;\n};\nint main() { Walk walk; }\n"
    assert names(make_project({"main.cpp": code}).api.unused()) == ["Walk.spare"]


def test_a_twin_for_another_platform_is_left_out(make_project):
    twin = "package main\nfunc open() {}\n"
    files = {"o_linux.go": twin, "o_darwin.go": twin, "a.go": "package main\nfunc main() { open() }\nfunc spare() {}\n"}
    assert names(make_project(files).api.unused()) == ["spare"]


def test_a_name_in_a_hidden_value_keeps_its_definition(make_project):
    code = "class _Argon: ...\nclass _Spare: ...\n"
    project = make_project({"hashers.py": code, "secrets.yml": "hasher: hashers._Argon\n"})
    assert "_Argon" not in project.cli("grep", "hasher:")
    assert names(project.api.unused()) == ["_Spare"]
