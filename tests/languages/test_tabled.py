"""The languages that a table describes: their definitions, their links, and how far those are trusted."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from marks import check_links
from support import needs_symlinks

from lodemap.catalogue import LANGUAGES, language_of
from lodemap.languages.loading import extract

SAMPLES = Path(__file__).parents[1] / "samples" / "tabled"

DEFINITIONS = {
    "Cart.groovy": "3 interface Priced, 3 method Priced/price, 4 enum Size, 4 variant Size/SMALL, 5 class Cart, "
    "6 field Cart/items, 7 field Cart/name, 8 constructor Cart/Cart, 9 method Cart/add, "
    "16 method Cart/total, 18 function helper",
    "Cart.hs": "3 type Cart, 3 variant Cart/Empty, 3 variant Cart/Cart, 3 field Cart/items, 4 type Id, "
    "4 variant Id/Id, 5 type Items, 6 trait Priced, 7 method Priced/price, 8 impl Cart, "
    "9 method Cart/price, 10 function add, 14 function main",
    "Cart.m": "2 type Pair, 3 macro MAX, 4 interface Priced, 5 method Priced/price, 7 class Cart, "
    "8 property Cart/first, 10 class Cart, 11 method Cart/add, 16 function helper",
    "cart.cu": "2 struct Cart, 2 field Cart/count, 3 function twice, 5 function add, 9 function launch",
    "cart.ex": "1 module Shop.Cart, 8 function Shop.Cart/add, 13 function Shop.Cart/none",
    "cart.f90": "1 module shop, 3 variable shop/limit, 4 struct shop/cart, 5 field cart/n, 7 method cart/add, "
    "9 function shop/total, 13 function shop/cart_add, 19 function shop/total_i, 22 function main",
    "cart.jl": "1 module Shop, 3 interface Shop/Priced, 4 struct Shop/Cart, 5 field Cart/items, 6 field Cart/n, "
    "8 constant Shop/LIMIT, 9 function Shop/add!, 19 function Shop/total, 20 method Shop/show, "
    "21 macro Shop/@check, 22 function Shop/none",
    "cart.lua": "2 object M, 2 method show, 3 function helper, 4 method add, 5 method total, 6 method clear, "
    "7 function global",
    "cart.ml": "2 type size, 2 variant size/Small, 2 variant size/Large, 3 type cart, 3 field cart/items, "
    "4 variant Full, 5 interface S, 5 method S/add, 6 module Cart, 7 variable Cart/limit, "
    "8 function Cart/add, 8 function add/g, 9 function Cart/f, 12 function c, 13 class o, 13 method o/m",
    "cart.mojo": "3 constant LIMIT, 5 trait Priced, 6 method Priced/price, 10 struct Cart, 11 field Cart/count, "
    "13 constructor Cart/__init__, 16 method Cart/price, 23 function f",
    "cart.ps1": "1 enum Size, 1 variant Size/Small, 2 class Cart, 3 field Cart/Count, 4 constructor Cart/Cart, "
    "5 method Cart/Add, 7 function Add-Item",
    "cart.sh": "1 variable LIMIT, 2 variable A, 3 function add, 4 function total",
    "cart.sql": "1 struct items, 1 field items/id, 1 field items/cart, 2 struct cheap, 3 function total, "
    "5 type size, 6 function t, 7 function p",
    "cart.tf": "1 variable var.size, 2 constant local.name, 3 object aws_s3.logs",
    "cart.zig": "2 enum Size, 2 variant Size/small, 2 variant Size/large, 3 struct Cart, 4 field Cart/first, "
    "5 constant Cart/Self, 6 method Cart/add, 12 function adds",
}

LINKS = {
"bash": """
    --- lib.sh
    log_line() { :; }  # @log
    --- run.sh
    build() { :; }  # @build
    main() {
      local build=1
      build  # build->build
      x=$(log_line a)  # log_line->log
      make all  # make->external
    }
    """,
"cuda": """
    --- kernels.cuh
    __global__ void scale(float* x) {}  // @scale
    --- main.cu
    #include "kernels.cuh"
    void run(float* x) {
      scale<<<blocks,
              32>>>(x);
      scale<<<1, 32>>>(x);  // scale->scale
    }
    """,
"elixir": """
    --- cart.ex
    defmodule Shop.Cart do
      def add(cart, 0), do: cart  # @add
      def add(cart, n), do: cart |> count()  # count->count
      defp count(cart), do: Enum.count(cart)  # @count count->external
    end
    --- web.ex
    defmodule Shop.Web do
      alias Shop.{Cart, Other}
      def add(cart), do: Cart.add(cart, 1)  # add->add
    end
    defmodule Shop.Task do
      import Shop.Cart
      def run(cart), do: add(cart, 2)  # add->add
    end
    """,
"fortran": """
    --- shop.f90
    module shop
    contains
      subroutine Add(n)  ! @add
      end subroutine
    end module
    real function norm(x)  ! @norm
    end function
    --- main.f90
    program main
      use shop
      real :: norm, items(3)
      external norm
      CALL ADD(items(1))  ! add->add items->local
      x = norm(1.0)  ! norm->norm
    end program
    """,
"groovy": """
    --- Cart.groovy
    class Cart {
        def add(item) { total() }  // @add total->total
        int total() { 1 }  // @total
    }
    class Other { def add(item) {} }
    --- build.gradle
    def run() {
        def cart = new Cart()
        cart.add('a')  // add->add
    }
    """,
"haskell": """
    --- src/Shop/Cart.hs
    module Shop.Cart where
    data Cart = Cart Int  -- @cart
    add :: Int -> Cart  -- @add
    add 0 = Cart 0  -- Cart->cart
    add n = go n  -- go->go
      where go k = add k  -- @go
    insert x = x
    --- app/Main.hs
    import qualified Shop.Cart as C
    import Data.List
    main = C.add $ insert 1 []  -- add->add insert->external
    twice add = add 1  -- add->local
    """,
"hcl": """
    --- variables.tf
    variable "size" {}  # @size
    resource "aws_vpc" "main" {}  # @vpc
    --- other/variables.tf
    variable "size" {}
    --- main.tf
    locals {
      name = upper(var.size)  # upper->external var.size=>size
      id   = aws_vpc.main.id  # aws_vpc.main=>vpc
    }
    """,
"julia": """
    --- src/cart.jl
    struct Cart end  # @cart
    struct Bag end
    weigh(cart::Cart) where {T} = 1  # @weigh
    Base.length(cart::Cart) = 1
    macro weigh(e) end  # @macro
    --- src/main.jl
    weigh(bag::Bag) = 2
    function run(cart::Cart, items)
        weigh(cart)  # weigh->weigh
        @weigh items  # @weigh->macro
        weigh(items)  # weigh->unknown
        length(items)  # length->unknown
        Cart()  # Cart->cart
    end
    """,
"lua": """
    --- lua/shop/cart.lua
    local M = { size = function() end }  -- @size
    local function helper() end  -- @helper
    function M.add() helper() end  -- @add helper->helper
    function M:insert() self:add() end  -- add->add
    return M
    --- lua/shop/tax/init.lua
    return { add = function() end }  -- @tax
    --- main.lua
    local cart = require("shop.cart")
    cart.add(cart.size())  -- add->add size->size
    require("shop.tax").add()  -- add->tax
    table.insert(helper())  -- insert->external helper->external
    """,
"mojo": """
    --- shop/cart.mojo
    struct Cart[T: AnyType]:
        fn add(mut self, owned n: Int) raises:  # @add
            pass
    struct Other:
        fn add(self, n: Int):
            pass
    fn f():  # @f
        pass
    --- main.mojo
    from shop.cart import Cart, f
    fn main():
        var cart = Cart()
        cart.add(f())  # add->add f->f
    """,
"objc": """
    --- Cart.h
    @interface Cart : NSObject
    - (void)add:(int)a;
    @end
    @interface Bag : Cart
    @end
    --- Cart.m
    @implementation Cart
    - (void)add:(int)a { }  // @one
    - (void)add:(int)a done:(void (^)(NSError *error))done { }  // @two
    @end
    --- main.m
    #import "Cart.h"
    void run(Bag *cart, NSArray *list) {
      [cart add:1];  // add->one
      [cart add:1 done:nil];  // add->two
      [list add:1];  // add->external
    }
    """,
"ocaml": """
    --- cart.ml
    let add x = x  (* @add *)
    module Tax = struct
      let map x = x  (* @map *)
    end
    --- main.ml
    module T = Cart.Tax
    let run x = x |> Cart.add  (* add->add *)
    let tax x = T.map x  (* map->map *)
    let all add = List.map (add 1)  (* map->external add->local *)
    """,
"powershell": """
    --- cart.psm1
    function script:Add-Item($item) { }  # @add
    class Cart {
      [void] Clear() { }  # @clear
      [void] Reset() { $this.Clear() }  # Clear->clear
    }
    --- main.ps1
    Add-Item 1 | Write-Host  # Add-Item->add Write-Host->external
    """,
"sql": """
    --- schema.sql
    CREATE TABLE [dbo].[Items] (id INT);  -- @items
    CREATE FUNCTION shop.total(n INT) RETURNS INT AS $$ SELECT 1 $$ LANGUAGE sql;  -- @total
    --- report.sql
    CREATE OR REPLACE FUNCTION report() RETURNS void LANGUAGE plpgsql AS $body$
    BEGIN
      IF found THEN PERFORM shop.TOTAL(1); END IF;  -- total->total
      INSERT INTO items (id) VALUES (1);  -- items=>items
    END $body$;
    SELECT total(id), count(id) FROM items;  -- total->total count->external items=>items
    """,
"zig": """
    --- src/cart.zig
    pub const Cart = struct {
        pub fn init() Cart { return .{}; }  // @init
        pub fn add(self: *Cart) void { self.count(); }  // @add count->count
        fn count(self: *Cart) void {}  // @count
    };
    --- src/main.zig
    const std = @import("std");
    const Cart = @import("cart.zig").Cart;
    pub fn main() void {
        var cart = Cart.init();  // init->init
        cart.add();  // add->add
        std.mem.count();  // count->external
    }
    """,
}


def definitions(path, source):
    found = sorted(extract(language_of(path).name, source).definitions[1:], key=lambda d: d.at)
    named = [d for d in found if d.name and d.kind != "type_parameter"]
    return ", ".join(f"{d.line} {d.kind} {d.outer.name + '/' if d.outer.name else ''}{d.name}" for d in named)


def test_every_tabled_language_has_a_sample_and_an_example():
    tabled = {name for name, language in LANGUAGES.items() if language.syntax.startswith("tabled.")}
    assert {language_of(path).name for path in DEFINITIONS} == set(LINKS) == tabled


@pytest.mark.parametrize("path", DEFINITIONS)
def test_definitions_are_exact_whatever_the_line_ends(path):
    source = (SAMPLES / path).read_bytes()
    assert definitions(path, source) == DEFINITIONS[path]
    assert definitions(path, b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n")) == DEFINITIONS[path]


@pytest.mark.parametrize("language", LINKS)
def test_calls_link_past_their_namesakes(make_project, language):
    check_links(make_project, LINKS[language])


def test_a_name_alone_is_trusted_as_far_as_it_is_telling(make_project):
    project = make_project("""
        --- lib.lua
        local Cart = {}
        function Cart:add_item() end
        function Cart:append() end
        function checkout() end
        function print() end
        --- main.lua
        local function run(x, y) x:add_item(); x:append(); checkout(); print(); y:checkout() end
        """)
    session = project.session()
    links = session.linker.calls(session.snapshot.facts("main.lua"))
    assert [(link.name, link.via, link.score) for link in links] == [
        ("add_item", "name", 0.9),
        ("append", "guess", 0.4),
        ("checkout", "name", 0.8),
        ("print", "guess", 0.4),
        ("checkout", "unknown", 0.0),
    ]


def test_names_never_link_across_languages(make_project):
    project = make_project({"a.sh": "deploy_all() { :; }\n", "b.lua": "deploy_all()\n"})
    answer = project.api.callers("deploy_all")
    assert (answer.results, answer.guesses) == ([], [])


@pytest.mark.parametrize(("path", "source"), [
    ("a.groovy", "interface Priced {}\nclass Cart implements Priced {}\n"),
    ("a.jl", "abstract type Priced end\nstruct Cart <: Priced end\n"),
])
def test_implementers_follow_bases(make_project, path, source):
    heirs = make_project({path: source}).api.implementers("Priced").results
    assert [(row.name, row.line) for row in heirs] == [("Cart", 2)]


def test_fixed_form_fortran_loses_its_comments_and_joins_its_lines():
    source = b"c     call ghost(1)\n      SUBROUTINE RUN(A,\n     &   B)\n"
    source += b"*     note\n      CALL\n     $ STEP(A)\n      END\n"
    assert definitions("a.f", source) == "2 function run"
    assert [call[1][1] for call in extract("fortran", source).calls] == ["step"]


@pytest.mark.parametrize(("language", "source"), [
    ("objc", b"function y = twice(x)\n  % doubles\n  y = scale(x, 2);\nend\n"),  # MATLAB
    ("fortran", b": square ( n -- n ) dup * ;\nvariable count\n5 square .\n"),  # Forth
])
def test_a_file_of_another_language_with_the_same_extension_gives_no_facts(language, source):
    facts = extract(language, source)
    assert (facts.definitions[1:], facts.calls, facts.uses) == ([], [], [])
    assert facts.problem == f"is not {language}, though it has that extension"


def test_the_rows_of_a_dump_are_passed_over():
    rows = b"COPY items (id) FROM stdin;\n1\tcreate table ghost (a int);\n\\.\nINSERT INTO items VALUES (1, 'a(b)');\n"
    facts = extract("sql", rows * 2000 + b"CREATE TABLE items (id INT);\n")
    assert [(d.name, d.line) for d in facts.definitions[1:]] == [("items", 8001), ("id", 8001)]
    assert (facts.calls, facts.uses, facts.problem) == ([], [], "")


@needs_symlinks
def test_status_names_the_extra_whose_grammar_is_missing(make_project, tmp_path_factory):
    installed = Path(find_spec("tree_sitter_zig").origin).parents[1]
    others = tmp_path_factory.mktemp("packages")
    for package in installed.iterdir():
        if not package.name.startswith("tree_sitter_zig"):
            (others / package.name).symlink_to(package)
    startup = tmp_path_factory.mktemp("startup")
    (startup / "sitecustomize.py").write_text(
        f"import sys\nsys.path[:] = [{str(others)!r} if p == {str(installed)!r} else p for p in sys.path]\n"
    )
    project = make_project({"a.zig": "fn run() void {}\n", "b.lua": "function walk() end\n"})
    path = os.pathsep.join(filter(None, [str(startup), os.environ.get("PYTHONPATH")]))
    assert "no zig grammar: install lodemap[languages]" in project.cli("status", env={"PYTHONPATH": path})


def test_a_link_through_an_import_is_not_certain(make_project):
    project = make_project("""
        --- Cart.hs
        module Cart where
        total x = x
        --- Main.hs
        import Cart (count)
        own x = x
        main = own (total 1)
        """)
    assert {row.name: row.score for row in project.api.export_calls()} == {"own": 1.0, "total": 0.9}


def test_an_elixir_import_does_not_bring_what_that_module_imports(make_project):
    project = make_project("""
        --- a.ex
        defmodule Tax do
          def rate(x), do: x
        end
        defmodule Cart do
          import Tax
        end
        defmodule Till do
          import Cart
          def pay(x), do: rate(x)
        end
        """)
    assert [row.via for row in project.api.export_calls() if row.name == "rate"] == ["name"]
