import pytest

# The project, an edit as (path, old text, new text), and the broken sites as `path:line why`.
PYTHON = """
--- shop/__init__.py
from shop.prices import total
--- shop/prices.py
from abc import ABC, abstractmethod
def total(items, tax=0): ...
class Store(ABC):
    @abstractmethod
    def load(self): ...
    def size(self): return self.load()
class Disk(Store):
    def load(self): ...
--- use.py
from shop import total, prices
total([], tax=1)
total([], 1, "wrong before")
prices.Disk().size()
def other(thing): thing.size()
"""
TYPESCRIPT = """
--- a.ts
export function total(items: number[]) {}
export interface Store { load(): void; size: number }
export class Disk implements Store { load() {}; size = 1 }
--- b.ts
import { total, Store } from "./a"
total([])
const store: Store = { load() {}, size: 2 }
--- c.js
import { total } from "./a"
total([])
"""
GO = """
--- go.mod
module shop
--- prices/a.go
package prices
type Cart struct { Size int }
func Total(c Cart) int { return helper() }
--- prices/b.go
package prices
func helper() int { return 0 }
--- main.go
package main
import "shop/prices"
func main() { prices.Total(prices.Cart{Size: 1}) }
"""
IMPLICIT = """
--- go.mod
module shop
--- store.go
package shop
type Store interface {
    Load()
}
type Holder struct { store Store }
func Use(store Store) {}
--- kinds.go
package shop
type base struct{}
func (b *base) Load() {}
type Passed struct{ base }
type Returned struct{ base }
type Local struct{ base }
type Declared struct{ base }
type Stored struct{ base }
type ByChance struct{ base }
type Wrapper struct{ Store }
func (b *ByChance) Inner() Store { return nil }
--- use.go
package shop
var _ Store = (*Declared)(nil)
func a() (Store, error) { Use(&Passed{}); Use(Wrapper{}); return &Returned{}, nil }
func b() Store { made := &Local{}; return made }
func c() Holder { return Holder{store: &Stored{}} }
func d() Store { return (&ByChance{}).Inner() }
"""
USED_AS_STORES = ["Passed", "Returned", "Local", "Declared", "Stored"]
LITERALS = """
--- a.tsx
export interface Cart { size: number; owner?: string }
export function Badge({ size }: Cart) { return <b>{size}</b> }
export function pick(a: string): void
export function pick(a: string, b: string): void
export function pick(a: string, b?: string) {}
--- b.tsx
import { Badge, Cart, pick } from "./a"
const whole: Cart = { size: 1 }
const many: Cart[] = [{ size: 1, owner: "me" }]
const some: Partial<Cart> = { size: 1 }
const cast = [{ size: 1 }, { size: 2 }] as Cart[]
const copy: Cart = { ...whole }
const tag = <Badge size={[1].map((owner) => owner)[0]} />
const spread = <Badge {...whole} />
const named = <Badge size={1} owner="a > b" />
Badge({ size: 1 })
pick("a")
"""
JAVA = """
--- A.java
interface Store { void load(); }
abstract class Base implements Store {}
class Disk extends Base { public void load() {} void put(int a) {} void put(String a, int b) {} }
--- B.java
class B { void b(Disk disk) { disk.put(1); } }
"""
DJANGO = """
--- models.py
from django.db import models
class Order(models.Model):
    due_at = models.DateField()
    def save(self): ...
--- urls.py
from django.urls import path
from views import late
urlpatterns = [path("", late, name="late")]
--- views.py
from django.shortcuts import render
from models import Order
def late(request):
    Order().save()
    return render(request, "late.html", {"orders": Order.objects.filter(due_at__lt=1)})
--- templates/late.html
<a href="{% url 'late' %}">
"""
CASES = {
    "a new required parameter": (
        PYTHON,
        ("shop/prices.py", "items, tax", "items, shop, tax"),
        ["use.py:2 `total` needs `shop`"],
    ),
    "a renamed keyword": (PYTHON, ("shop/prices.py", "tax=", "vat="), ["use.py:2 `total` has no parameter `tax`"]),
    "a new optional parameter": (PYTHON, ("shop/prices.py", "tax=0", "tax=0, *, more=1"), []),
    "a deleted method": (
        PYTHON,
        ("shop/prices.py", "def size(self): return self.load()", "pass"),
        ["use.py:4 `Store.size` is gone"],
    ),
    "a renamed method": (
        PYTHON,
        ("shop/prices.py", "def size", "def length"),
        ["use.py:4 `Store.size` is now `Store.length`"],
    ),
    "a catch-all": (PYTHON, ("shop/prices.py", "def size(self)", "def __getattr__(self, name)"), []),
    "a lost re-export": (
        PYTHON,
        ("shop/__init__.py", "from shop.prices import total", ""),
        ["use.py:1 `total` is no longer exported there"],
    ),
    "a library's in its place": (PYTHON, ("shop/__init__.py", "shop.prices", "prices_library"), []),
    "a new abstract method": (
        PYTHON,
        ("shop/prices.py", "    def size", "    @abstractmethod\n    def save(self): ...\n    def size"),
        ["shop/prices.py:9 `Disk` lacks `Store.save`"],
    ),
    "a lost constructor": (
        "--- a.py\nclass A:\n    def __init__(self, size): ...\nA(1)",
        ("a.py", "def __init__(self, size): ", ""),
        ["a.py:3 `A` takes fewer arguments"],
    ),
    "the methods of a standard type's heir": (
        "--- a.py\nclass A(list):\n    def push(self): ...\n    def sort(self): ...\nA().push()\nA().sort()",
        ("a.py", "def push(self): ...\n    def sort(self): ...", "pass\n"),
        ["a.py:4 `A.push` is gone"],
    ),
    "a member that is asked for by name": (
        "--- a.py\nclass A:\n    def go(self): ...\ndef f(a: A):\n    return hasattr(a, 'go') and a.go()",
        ("a.py", "def go(self): ", ""),
        [],
    ),
    "half-written code": (PYTHON, ("shop/prices.py", "def total(items, tax=0): ...", "def (((("), []),
    "typed calls only": (TYPESCRIPT, ("a.ts", "number[])", "number[], tax: number)"), ["b.ts:2 `total` needs `tax`"]),
    "a lost export": (
        TYPESCRIPT,
        ("a.ts", "export function", "function"),
        ["b.ts:1 `total` is no longer exported there", "c.js:1 `total` is no longer exported there"],
    ),
    "a key of a literal": (TYPESCRIPT, ("a.ts", "; size: number", ""), ["b.ts:3 `Store.size` is gone"]),
    "a new interface method": (
        TYPESCRIPT,
        ("a.ts", "load(): void;", "load(): void; save(): void;"),
        ["a.ts:3 `Disk` lacks `Store.save`", "b.ts:3 An object lacks `Store.save`"],
    ),
    "a lost implementation": (TYPESCRIPT, ("a.ts", "load() {}; ", ""), ["a.ts:3 `Disk` lacks `Store.load`"]),
    "a member that becomes required": (
        LITERALS,
        ("a.tsx", "owner?", "owner"),
        [
            "b.tsx:2 An object lacks `Cart.owner`",
            "b.tsx:7 `<Badge>` lacks `Cart.owner`",
            "b.tsx:10 An object lacks `Cart.owner`",
        ],
    ),
    "a literal's lost member": (LITERALS, ("b.tsx", "size: 1", ""), ["b.tsx:2 An object lacks `Cart.size`"]),
    "a new prop of a type that is written in place": (
        "--- a.tsx\nfunction Tag(props: { size: number }) { return null }\nconst tag = <Tag size={1} />",
        ("a.tsx", "size: number", "size: number; name: string"),
        ["a.tsx:2 `<Tag>` lacks `Tag.name`"],
    ),
    "a string with the name of what is gone": (
        "--- a.tsx\nimport { t } from 'x'\nfunction Page() { t('Part'); return <Part /> }\nfunction Part() {}",
        ("a.tsx", "return <Part /> }\nfunction Part() {}", "}"),
        [],
    ),
    "a renamed function that calls itself": (
        "--- a.py\ndef count(n): return n and count(n - 1)",
        ("a.py", "def count", "def counted"),
        ["a.py:1 `count` is gone"],
    ),
    "a lost overload": (
        LITERALS,
        ("a.tsx", "export function pick(a: string): void", ""),
        ["b.tsx:11 `pick` needs `b`"],
    ),
    **{
        f"{what} of an implicit interface": (
            IMPLICIT,
            edit,
            [f"kinds.go:{line} `{name}` lacks {lacked}" for line, name in enumerate(USED_AS_STORES, 4)],
        )
        for what, edit, lacked in [
            ("a new method", ("store.go", "Load()", "Load(); Save()"), "`Store.Save`"),
            ("a new parameter", ("store.go", "Load()", "Load(id int)"), "`Store.Load`: its own has other parameters"),
            ("a lost method", ("kinds.go", "func (b *base) Load() {}", ""), "`Store.Load`"),
        ]
    },
    "an embedded type": (
        GO
        + "--- prices/c.go\npackage prices\ntype Item struct{}\n"
        + "--- prices/d.go\npackage prices\ntype Gift struct{ Item }",
        ("prices/c.go", "type Item struct{}", ""),
        ["prices/d.go:2 `Item` is gone"],
    ),
    "an optional method": (TYPESCRIPT, ("a.ts", "load(): void;", "load(): void; save?(): void;"), []),
    "a package's function": (
        GO,
        ("prices/b.go", "func helper() int { return 0 }", ""),
        ["prices/a.go:3 `helper` is gone"],
    ),
    "a struct's field": (GO, ("prices/a.go", "Size int", ""), ["main.go:3 `Cart.Size` is gone"]),
    "fewer parameters": (GO, ("prices/a.go", "c Cart", ""), ["main.go:3 `Total` takes fewer arguments"]),
    "an overload": (JAVA, ("A.java", "int a) {}", "int a, int b) {}"), ["B.java:1 `Disk.put` needs `b`"]),
    "an abstract heir": (
        JAVA,
        ("A.java", "void load(); ", "void load(); void save(); "),
        ["A.java:3 `Disk` lacks `Store.save`"],
    ),
    "a model's field": (
        DJANGO,
        ("models.py", "    due_at = models.DateField()\n", ""),
        ["views.py:5 `Order.due_at` is gone"],
    ),
    "an override of a library's": (DJANGO, ("models.py", "    def save(self): ...\n", ""), []),
    "a setting that has no default": (
        "--- settings.py\nSHOP_NAME = 'a'\nDEBUG = True\n"
        "--- a.py\nfrom django.conf import settings\nsettings.SHOP_NAME\nsettings.DEBUG",
        ("settings.py", "SHOP_NAME = 'a'\nDEBUG = True", ""),
        ["a.py:2 `SHOP_NAME` is gone"],
    ),
    "a field of a Pydantic model": (
        "--- a.py\nfrom pydantic import BaseModel\nclass A(BaseModel):\n    size: int\ndef f(a: A): return a.size",
        ("a.py", "size: int", "pass"),
        ["a.py:4 `A.size` is gone"],
    ),
    "a method of a Pydantic model, unless every model has it": (
        "--- a.py\nfrom pydantic import BaseModel\nclass A(BaseModel):\n    size: int\n"
        "    def area(self): ...\n    def json(self): ...\ndef f(a: A): return a.area(), a.json()",
        ("a.py", "    def area(self): ...\n    def json(self): ...\n", ""),
        ["a.py:4 `A.area` is gone"],
    ),
    "a method of a Django model, unless every model has it": (
        "--- a.py\nfrom django.db import models\nclass A(models.Model):\n    size = 1\n"
        "    def area(self): ...\n    def save(self): ...\ndef f(a: A): return a.area(), a.save()",
        ("a.py", "    def area(self): ...\n    def save(self): ...\n", ""),
        ["a.py:4 `A.area` is gone"],
    ),
    "the handler of a route in Laravel": (
        "--- app/Pages.php\n<?php\nuse Illuminate\\Routing\\Controller;\n"
        "class Pages extends Controller { function show() {} }\n"
        "--- routes/web.php\n<?php\nRoute::get('/page', [Pages::class, 'show']);",
        ("app/Pages.php", "function show() {}", ""),
        ["routes/web.php:2 `Pages.show` is gone"],
    ),
    "a route's name": (DJANGO, ("urls.py", 'name="late"', 'name="overdue"'), ["templates/late.html:1 `late` is gone"]),
}


def broken(project):
    return [f"{row.path}:{row.line} {row.why}" for row in project.api.check().results]


@pytest.mark.parametrize("case", CASES)
def test_it_reports_what_an_edit_provably_broke(make_project, case):
    files, (path, old, new), expected = CASES[case]
    project = make_project(files, git=True)
    text = (project.root / path).read_text()
    assert old in text
    project.write({path: text.replace(old, new, 1)})
    assert broken(project) == expected


@pytest.mark.parametrize(
    ("path", "start", "member", "use"),
    [
        ("a.py", "from library import Base\nclass A(Base):\n", "    def area(self): ...\n", "    def f(s): s.area()"),
        ("a.rb", "require 'library'\nclass A < Library::Base\n", "  def area; end\n", "  def f; area; end\nend"),
        ("A.java", "import library.Base;\nclass A extends Base {\n", "  void area() {}\n", "  void f() { area(); }}"),
    ],
)
def test_it_names_the_uses_that_only_a_librarys_base_could_still_serve(make_project, path, start, member, use):
    project = make_project({path: start + member + use}, git=True)
    project.write({path: start + use})
    answer = project.api.check()
    assert (answer.failed, answer.results) == (False, [])
    assert answer.notes == [f"`A.area` is gone. Unless a library's base class has it, that breaks {path}:3"]


def test_the_uses_of_a_deleted_override_are_in_no_doubt(make_project):
    start, use = "import library.Base;\nclass A extends Base {\n", "  void f() { area(); }}"
    project = make_project({"A.java": start + "  @Override void area() {}\n" + use}, git=True)
    project.write({"A.java": start + use})
    assert project.cli("check") == "Nothing is provably broken.\n"


def test_a_deleted_file_breaks_what_imports_or_renders_it(make_project):
    project = make_project(DJANGO, git=True)
    (project.root / "templates/late.html").unlink()
    (project.root / "models.py").unlink()
    assert broken(project) == ["views.py:2 `Order` is gone", "views.py:5 `templates/late.html` is gone"]


def test_a_site_that_was_mended_is_not_reported_and_one_that_moved_is(make_project):
    project = make_project(
        {"a.py": "def old(): ...\n", "b.py": "import a\ndef f(): a.old()\ndef g(): a.old()\n"}, git=True
    )
    project.write({"a.py": "def new(): ...\n", "b.py": "import a\n\n\ndef f(): a.new()\ndef g(): a.old()\n"})
    assert broken(project) == ["b.py:5 `old` is gone"]


def test_the_command_shows_both_signatures_and_exits_with_1(make_project):
    project = make_project({"a.py": "def f(a): ...\nf(1)\n"}, git=True)
    assert project.cli("check") == "Nothing is provably broken.\n"
    project.write({"a.py": "def f(a, b): ...\nf(1)\n"})
    done = project.run("check")
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "1 broken site",
        "`f` needs `b`",
        "  was: def f(a)",
        "  now: def f(a, b)",
        "  a.py:2: f(1)",
    ]


def test_a_component_that_loses_its_class_still_has_its_template(make_project):
    files = {
        "composer.json": '{"require": {"laravel/framework": "11"}}',
        "app/View/Components/Avatar.php": "<?php namespace App\\View\\Components;\n"
        "use Illuminate\\View\\Component;\nclass Avatar extends Component {}",
        "resources/views/components/avatar.blade.php": "{{ $user }}",
        "resources/views/page.blade.php": "<x-avatar />",
    }
    project = make_project(files, git=True)
    (project.root / "app/View/Components/Avatar.php").unlink()
    assert broken(project) == []
    (project.root / "resources/views/components/avatar.blade.php").unlink()
    assert {row.path for row in project.api.check().results} == {"resources/views/page.blade.php"}


def test_an_old_migration_is_not_broken_by_a_model_that_loses_a_column(make_project):
    model = "import sqlalchemy as sa\nclass User(Base):\n    __tablename__ = 'users'\n    id = sa.Column(sa.Integer)\n"
    query = "def run(db): db.execute('SELECT team FROM users')\n"
    files = {"models.py": model + "    team = sa.Column(sa.Integer)\n", "report.py": query, "alembic/a1.py": query}
    project = make_project(files, git=True)
    project.write({"models.py": model})
    assert broken(project) == ["report.py:1 `User.team` is gone"]


def test_a_migration_is_broken_when_an_earlier_one_loses_its_column(make_project):
    files = {
        "db/0001_users.sql": "CREATE TABLE users (id int, team int);",
        "db/0002_fill.sql": "UPDATE users SET team = 1;",
    }
    project = make_project(files, git=True)
    project.write({"db/0001_users.sql": "CREATE TABLE users (id int);"})
    assert broken(project) == ["db/0002_fill.sql:1 `users.team` is gone"]
