"""`rename` changes a symbol and all its sure uses, or refuses."""

import os
import re
import subprocess

import pytest
from mcp_support import answer, embedded, in_event_loop, refusal
from support import LODEMAP, not_on_windows, split_files

from lodemap.errors import LodemapError
from lodemap.renaming import patch

# In each case, `«before»after»` marks what the rename must change. All other text must stay.
CASES = {
    "Python: imports, re-exports and aliases": (
        "shop.tax.rate",
        """
        --- shop/__init__.py
        from .tax import «rate»levy» as «rate»levy»
        --- shop/tax.py
        def «rate»levy»(): ...
        --- main.py
        import shop.tax
        from shop import «rate»levy» as r
        rate = shop.tax.«rate»levy»
        def run(): return r(), shop.«rate»levy»(), rate()
        """,
    ),
    "Python: overrides, a setter, and a member that another base supplies": (
        "Disk.size",
        """
        --- a.py
        class Store:
            def «size»levy»(self): ...
        class Disk(Store):
            @property
            def «size»levy»(self): ...
            @«size»levy».setter
            def «size»levy»(self, size): ...
        class Sized:
            def «size»levy»(self): ...
        class Cloud(Sized, Store): ...
        class Shirt:
            def size(self): ...
            def colour(self): ...
        def f(store: Store, cloud: Cloud, shirt: Shirt): store.«size»levy»(), cloud.«size»levy»(), shirt.size()
        """,
    ),
    "TypeScript: a variable in shorthand, in exports and in a default import": (
        "a.ts#price",
        """
        --- a.ts
        export function «price»levy»() {}
        export default «price»levy»;
        export const api = { «price»price: levy» };
        --- index.ts
        export { «price»levy», «price»levy» as cost } from "./a";
        --- b.ts
        import { «price»levy», cost } from "./index";
        import { api } from "./a";
        «price»levy»(); cost(); api.price();
        """,
    ),
    "TypeScript: a type and a constant of one name": (
        "a.ts:1",
        """
        --- a.ts
        export const «User»levy» = 1;
        export type «User»levy» = typeof «User»levy»;
        --- b.ts
        import { «User»levy» } from "./a";
        const u: «User»levy» = «User»levy»;
        """,
    ),
    "TypeScript: a parameter that declares a field, and a union's members": (
        "A.store",
        """
        --- a.ts
        class A {
          constructor(public «store»levy»: string) { log(«store»levy», `${«store»levy»}`); }
          f(store: string) { return this.«store»levy» + store; }
        }
        class B { «store»levy» = ""; }
        const g = (x: A | B) => x.«store»levy»;
        """,
    ),
    "TypeScript: a field in literals, patterns and attributes": (
        "Line.price",
        """
        --- a.tsx
        interface Line { «price»levy»: number }
        interface Offer { price: number }
        const make = (price: number): Line => ({ «price»levy: price» });
        const free: Line = { «price»levy»: 0 }, offer: Offer = { price: 0 };
        const Row = ({ «price»levy: price» = 1 }: Line) => price + offer.price + free.«price»levy»;
        const row = <Row «price»levy»={1} />;
        """,
    ),
    "CommonJS": (
        "a.js:1",
        """
        --- a.js
        function «save»levy»() {}
        module.exports = { «save»levy» };
        --- b.js
        const { «save»levy» } = require("./a");
        «save»levy»(); require("./a").«save»levy»();
        """,
    ),
    "JavaScript: default exports under the same name": (
        "a.js:1",
        """
        --- a.js
        export default class «Cart»levy» {}
        --- index.js
        export { default as «Cart»levy» } from "./a";
        --- b.js
        import { «Cart»levy» } from "./index";
        new «Cart»levy»();
        """,
    ),
    "CommonJS: a whole module under the same name": (
        "a.js:1",
        """
        --- a.js
        class «Cart»levy» {}
        module.exports = «Cart»levy»;
        --- b.js
        const Cart = require("./a");
        new Cart();
        """,
    ),
    "Kotlin: a class with a constructor that does not repeat its name": (
        "a.kt:1",
        """
        --- a.kt
        class «Cart»levy»(n: Int) {
            constructor() : this(1)
        }
        fun make() = «Cart»levy»()
        """,
    ),
    "C#: a type with a property of its name": (
        "a.cs#Size",
        """
        --- a.cs
        enum «Size»levy» { Small }
        class Item { «Size»levy» Size { get; } = «Size»levy».Small; object F() => this.Size; }
        """,
    ),
    "Django: a method in a template": (
        "Bill.fee",
        """
        --- models.py
        from django.db import models
        class Bill(models.Model):
            def «fee»levy»(self): ...
        --- views.py
        from django.shortcuts import render
        from models import Bill
        def show(request): return render(request, "bill.html", {"bill": Bill()})
        --- templates/bill.html
        {% load static %}The fee is {{ bill.«fee»levy» }}
        """,
    ),
    "Vue": (
        "a.vue#on",
        """
        --- a.vue
        <script setup>
        const «on»levy» = 1, all = { «on»on: levy» }
        </script>
        <template><p :class="{ «on»on: levy» }" :b="f(1, «on»levy», 2)">{{ «on»levy» }}</p></template>
        """,
    ),
    "Svelte": (
        "a.svelte#hot",
        """
        --- a.svelte
        <script>const «hot»levy» = 1</script>
        <Tag «{hot}»hot={levy}» a={«hot»levy»} b={{ «hot»hot: levy» }}>{«hot»levy»}</Tag>
        """,
    ),
    "Go: an interface and what satisfies it": (
        "Disk.put",
        """
        --- go.mod
        module m
        --- a.go
        package m
        type Store interface{ «put»levy»(v interface{}) }
        type Disk struct{}
        func (Disk) «put»levy»(v interface{}) {}
        type Cloud struct{}
        func (Cloud) «put»levy»(v any) {}
        func put(s Store) { s.«put»levy»(1) }
        """,
    ),
    "Go: an embedded type is also a field": (
        "a.go:2",
        """
        --- go.mod
        module m
        --- a.go
        package m
        type «base»levy» struct{}
        func (b *«base»levy») f() {}
        type Top struct{ «base»levy» }
        func g(t Top) { t.«base»levy».f() }
        """,
    ),
    "Rust: a field in shorthand and patterns": (
        "src/lib.rs#Line.price",
        """
        --- src/lib.rs
        struct Line { «price»levy»: u32 }
        impl Line { fn price(&self) -> u32 { self.«price»levy» } }
        fn make(price: u32) -> Line { Line { «price»levy: price» } }
        fn take(line: Line) { let Line { «ref price»levy: ref price» } = line; line.price(); }
        """,
    ),
    "Java: a class and its constructors": (
        "Cart",
        """
        --- Shop.java
        class «Cart»levy» {
          «Cart»levy»() {}
          «Cart»levy»(int n) { this(); }
          static «Cart»levy» make() { return new «Cart»levy»(1); }
        }
        """,
    ),
    "Java: one overload": (
        "A.add(int)",
        """
        --- A.java
        class A { void «add»levy»(int n) {} void add(String s) {} void f() { «add»levy»(1); add(""); } }
        class B extends A { void «add»levy»(int n) {} void add(String s) {} }
        """,
    ),
    "PHP: a property": (
        "A.size",
        """
        --- a.php
        <?php class A { public $«size»levy»; function f($size) { return $this->«size»levy» + $size; } }
        """,
    ),
}


def versions(marked):
    before, after = (
        {path: re.sub("«(.*?)»(.*?)»", side, text) for path, text in split_files(marked).items()}
        for side in (r"\1", r"\2")
    )
    return before, after


def contents(project):
    files = (file for file in project.root.rglob("*") if file.is_file() and ".git" not in file.parts)
    return {file.relative_to(project.root).as_posix(): file.read_bytes() for file in files}


@pytest.mark.parametrize("case", CASES)
def test_exactly_the_marked_names_change(case, make_project):
    symbol, marked = CASES[case]
    before, after = versions(marked)
    project = make_project(before)
    project.api.rename(symbol, "levy", write=True)
    assert {path: data.decode() for path, data in contents(project).items()} == after


FEES = {"rates.py": "def fee(): ...\n", "bill.py": "from rates import fee\n\n\n\ndef total():\n    return fee()"}


def test_the_answer_is_a_patch_and_then_what_is_left(make_project):
    project = make_project({**FEES, "page.html": "{{ fee }}\n"})
    assert project.text("rename", "fee", "levy").splitlines() == [
        *(
            "--- a/bill.py",
            "+++ b/bill.py",
            "@@ -1,2 +1,2 @@",
            "-from rates import fee",
            "+from rates import levy",
            " ",
        ),
        *("@@ -5,2 +5,2 @@", " def total():", "-    return fee()", "\\ No newline at end of file"),
        *("+    return levy()", "\\ No newline at end of file"),
        *("--- a/rates.py", "+++ b/rates.py", "@@ -1 +1 @@", "-def fee(): ...", "+def levy(): ..."),
        "This would rename `fee` to `levy` at 3 places in 2 files. Nothing was written.",
        "Left to check:",
        "  page.html:1: {{ fee }} [template]",
    ]
    assert (project.root / "rates.py").read_text() == FEES["rates.py"]


ODD_FILES = {
    "rates.py": b"\xef\xbb\xbfdef fee(): ...\r\n",
    "my bill.py": b"# coding: latin-1\r\nfrom rates import fee  # caf\xe9\r\n\x0c\nfee()",
    "日本.py": "from rates import fee\nß = 'é', fee\n".encode(),
}


@pytest.mark.parametrize("by_git", [False, True])
def test_encodings_line_ends_and_modes_are_kept(by_git, make_project):
    project = make_project(ODD_FILES, git=True)
    os.chmod(project.root / "rates.py", 0o755)
    mode = os.stat(project.root / "rates.py").st_mode
    if by_git:
        printed = subprocess.run([*LODEMAP, "rename", "fee", "levy"], cwd=project.root, capture_output=True, check=True)
        subprocess.run(["git", "apply"], cwd=project.root, input=printed.stdout, check=True)
    else:
        assert project.text("rename", "fee", "levy", "--write").splitlines() == [
            "Renamed `fee` to `levy` at 5 places in 3 files: my bill.py, rates.py, 日本.py",
            "Nothing else refers to `fee`.",
        ]
    assert contents(project) == {path: data.replace(b"fee", b"levy") for path, data in ODD_FILES.items()}
    assert os.stat(project.root / "rates.py").st_mode == mode


@pytest.mark.parametrize(
    ("files", "symbol", "new", "why"),
    [
        (FEES, "fee", "1x", "not a valid name in python"),
        (FEES, "fee", "a\nb", "not a valid name in python"),
        (FEES, "fee", "lambda", "not a valid name in python"),
        (FEES, "fee", "fee", "already called"),
        (FEES, "rates.py", "x", "Files, modules"),
        (FEES, "fee", "total", "collide with another total in bill.py"),
        (ODD_FILES, "fee", "料金", "my bill.py is saved as cp1252"),
        ({"a.py": "def f(): ...\n", "b.py": "def f(): ...\n"}, "f", "g", "Choose one of a.py#f, b.py#f"),
        ({"a.py": "def f(): ...\ndef g(x):\n    f()\n"}, "f", "x", "a.py:3 would mean a local variable"),
        ({"a.py": "def f(): ...\nlen([])\n"}, "f", "len", "a.py:2 would mean the renamed symbol"),
        ({"a.py": "def g(x):\n    def h():\n        def f(): ...\n        return x\n"}, "f", "x", "a.py:4 would mean"),
        ({"a.py": "class A:\n    def f(s): ...\nclass B(A):\n    g = 1\n"}, "f", "g", r"collide with B.g \(a.py:4\)"),
        ({"a.py": "class A:\n    def __eq__(s, o): ...\n"}, "__eq__", "eq", "meaning of its own"),
        ({"a.py": "class A(dict):\n    def get(s): ...\n"}, "A.get", "take", "not the project's to rename"),
        ({"a.py": "try:\n    from c import f\nexcept E:\n    def f(): ...\n"}, "f", "g", "also imports something else"),
        ({"a.rs": "struct A;\nimpl serde::X for A { fn go() {} }\n"}, "go", "run", "from outside the project"),
        ({"A.java": "class A extends Lib { @Override void go() {} }"}, "go", "run", "from outside the project"),
        ({"a.go": "package a\nfunc Go() {}\n"}, "Go", "run", "without a capital"),
        ({"a.go": "package a\nfunc f() {}\n", "b.go": "package a\nfunc g() {}\n"}, "f", "g", "collide with g"),
        (
            {"a.go": "package a\nfunc f() {}\n", "b.go": 'package a\nimport "os"\nvar _ = os.Args\n'},
            "f",
            "os",
            "collide",
        ),
        ({"a.tsx": "function Card() {}\nconst x = <Card />;\n"}, "Card", "card", "a.tsx:2 would mean"),
    ],
)
def test_a_bad_rename_is_refused_and_nothing_changes(files, symbol, new, why, make_project):
    project = make_project(files)
    before = contents(project)
    with pytest.raises(LodemapError, match=why):
        project.api.rename(symbol, new, write=True)
    assert contents(project) == before


def test_what_may_have_to_change_too_is_left_to_check(make_project):
    project = make_project("""
        --- a.py
        from lib import View
        class Page(View):
            def show(self): ...
        class Fake:
            def show(self): ...
        def run(thing): thing.show()
    """)
    assert project.text("rename", "Page.show", "draw").splitlines()[-4:] == [
        "Left to check:",
        "  A base from outside the project may declare or look for `show`: View.",
        "  a.py:6: def run(thing): thing.show() [not changed: may be a use]",
        "  a.py:5: def show(self): ... [not changed: its type has a shape that may be used in place of this one]",
    ]


def test_a_field_is_renamed_inside_a_lookup_and_names_made_from_it_are_left(make_project):
    project = make_project("""
        --- models.py
        from django.db import models
        class User(models.Model):
            email = models.CharField()
        class Bill(models.Model):
            owner = models.ForeignKey(User)
        def find(bill: Bill):
            Bill.objects.filter(owner__email="")
            return bill.owner_id
    """)
    renamed = project.api.rename("Bill.owner", "payer")
    assert [line for line in renamed.diff.splitlines() if line.startswith("+ ")] == [
        "+    payer = models.ForeignKey(User)",
        '+    Bill.objects.filter(payer__email="")',
    ]
    assert [(row.line, row.why) for row in renamed.guesses] == [(8, "not changed: a use that spells it differently")]


def test_an_interface_that_only_a_library_can_satisfy_is_a_caution(make_project):
    renamed = make_project({"a.go": "package a\ntype T interface{ Skipf() }\n"}).api.rename("Skipf", "Pass")
    assert (renamed.left_over, renamed.cautions[0].partition(",")[0]) == (
        1,
        "No type of the project satisfies its interface",
    )


def test_a_file_that_changes_meanwhile_stops_the_whole_rename(make_project, monkeypatch):
    project, replace = make_project(FEES), patch.replace

    def replace_and_interfere(source, target):
        replace(source, target)
        project.write({"rates.py": "def fee(): 2\n"})

    monkeypatch.setattr(patch, "replace", replace_and_interfere)
    with pytest.raises(LodemapError, match=r"rates\.py changed while"):
        project.api.rename("fee", "levy", write=True)
    assert contents(project) == {"bill.py": FEES["bill.py"].encode(), "rates.py": b"def fee(): 2\n"}


@not_on_windows("it limits the size of files")
def test_a_file_that_cannot_be_written_leaves_all_as_they_were(make_project):
    import resource

    project = make_project({**FEES, "rates.py": FEES["rates.py"] + "#" * 900_000})
    project.cli("refs", "fee")
    before = contents(project)
    done = subprocess.run(
        [*LODEMAP, "rename", "fee", "levy", "--write"],
        cwd=project.root,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (800_000, 800_000)),
    )
    assert (done.returncode, done.stderr) == (
        1,
        "lodemap: can't write rates.py: File too large. Nothing was renamed.\n",
    )
    assert contents(project) == before


@in_event_loop
async def test_an_agent_can_write_only_through_the_tool_that_is_marked_so(make_project):
    project, question = make_project(FEES), {"symbol": "fee", "new": "levy"}
    async with embedded(project.root) as client:
        marks = {tool.name: tool.annotations.read_only_hint for tool in (await client.list_tools()).tools}
        assert (marks["changes"], marks["rename_write"]) == (True, False)
        assert "+def levy(): ..." in await answer(client, "changes", operation="rename", **question)
        assert "write" in await refusal(client, "changes", operation="rename", write=True, **question)
        assert (project.root / "rates.py").read_text() == "def fee(): ...\n"
        await answer(client, "rename_write", **question)
    assert (project.root / "rates.py").read_text() == "def levy(): ...\n"


def test_a_secret_is_hidden_in_the_diff_but_kept_in_the_file(make_project):
    project = make_project({"settings.py": 'DB_PASSWORD = "hunter2-hunter2"\n'})
    renamed = project.api.rename("DB_PASSWORD", "SQL_PASSWORD")
    assert renamed.diff.splitlines()[-1] == '+SQL_PASSWORD = "[hidden]"'
    assert renamed.notes == ["A secret is hidden in the diff of settings.py, so only writing can apply it."]
    project.api.rename("DB_PASSWORD", "SQL_PASSWORD", write=True)
    assert contents(project) == {"settings.py": b'SQL_PASSWORD = "hunter2-hunter2"\n'}


def test_a_name_that_a_tool_would_no_longer_read_is_refused_for_that(make_project):
    project = make_project({"Dockerfile": "FROM debian\nARG BUILD_MODE=release\nRUN make ${BUILD_MODE}\n"})
    with pytest.raises(LodemapError, match="Dockerfile:3 would mean something else to the framework or tool"):
        project.api.rename("BUILD_MODE", "BUILD_mode")


def test_a_shorthand_key_is_renamed_apart_from_its_local_variable(make_project):
    block = "{ const secret = next(); save({ secret }); }\n"
    start = "interface User { secret: string }\nfunction save(user: User) {}\nexport function run() {\n"
    project = make_project({"a.ts": start + block * 2 + "}\n"})
    project.api.rename("User.secret", "hash", write=True)
    assert (project.root / "a.ts").read_text().count("const secret = next(); save({ hash: secret });") == 2
