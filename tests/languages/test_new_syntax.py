"""Syntax that is newer than the grammars, and names that only a build brings into being."""

import pytest
from marks import check_links

from lodemap.errors import LodemapError


def problems(project):
    return [row.path for row in project.api.files(skipped=True).results]


def test_java_annotations_before_an_ellipsis(make_project):
    project = check_links(make_project, """
        --- Rows.java
        class Rows {
            void put(String name, int @Nullable ... kinds) {}  // @kinds
            void put(Object @org.a.Nullable @B ... values) {}  // @values
            void fill(int[] kinds) {
                put("a", kinds);  // put->kinds
                put(1, 2, 3);  // put->values
            }
        }
    """)
    assert problems(project) == []


def test_a_java_method_whose_parameters_can_not_be_read_keeps_its_calls(make_project):
    project = make_project({"A.java": "class A {\n void go() { set(1, 2, null); }\n void set(int a, # int) {}\n}\n"})
    assert [row.line for row in project.api.callers("A.set").results] == [2]


def test_java_25(make_project):
    project = check_links(make_project, """
        --- Shop.java
        import module java.base;
        class Card { int fee() { return 2; } }  // @card
        class Iban { int fee() { return 1; } }  // @iban
        sealed interface Pay {
            record ByCard(Card card) implements Pay {}
            record ByBank(Iban iban) implements Pay {}
            record Twice(Pay first) implements Pay {}
        }
        class Base { Base(int size) {} }  // @base
        class Shop extends Base {
            Shop(int size) {  // @shop
                int safe = cost(null);  // cost->cost
                super(safe);  // Base->base
            }
            Shop() {
                cost(null);
                this(1);  // Shop->shop
            }
            static int cost(Object pay) {  // @cost
                if (pay instanceof Pay.ByCard(Card c) && c.fee() > 0) return Shop.cost(c);  // fee->card cost->cost
                return switch (pay) {
                    case Pay.ByBank(var iban) when Shop.cost(iban) > 0 -> iban.fee();  // fee->iban cost->cost
                    case Pay.Twice(Pay.ByCard(final var card)) -> card.fee();  // fee->card
                    case Pay.ByCard _, Pay.ByBank _ -> cost(null);  // cost->cost
                    case final Iban iban -> iban.fee();  // fee->iban
                    case null, default -> 0;
                };
            }
        }
    """)
    assert problems(project) == []


def test_go_1_26_new_of_a_value(make_project):
    project = check_links(make_project, """
        --- app.go
        package app
        type Timer struct{}
        func (t Timer) Stop() {}  // @stop
        type Pump struct{}
        func (p Pump) Stop() {}
        func start() Timer { return Timer{} }  // @start
        var shared Timer  // @shared
        func build(own Timer) {
            new(start()).Stop()  // start->start Stop->stop
            new(Timer{}).Stop()  // Stop->stop
            new(Timer).Stop()  // Stop->stop
            new(own).Stop()  // Stop->stop
            use(new(shared))  // shared=>shared
            use(new(42), new("x"), new([]int), new(map[string]int), new(struct{}), new([]int{1}))
        }
    """)
    assert problems(project) == []


def test_kotlin_2_2(make_project):
    project = check_links(make_project, '''
        --- Page.kt
        interface Clock { fun now(): Long }  // @now
        class Log { fun now() = 0L }  // @log
        fun title() = "Home"  // @title
        fun system(): Clock = TODO()  // @system
        fun schema() = $$"${title()}"
        fun page() = $$"$${title()}"  // title->title
        context(log: Log)
        fun stamp() = log.now()  // now->log
        fun render(block: Any, wide: Boolean) = when (block) {
            is Log if block.now() > 0 -> 1  // now->log
            else if title() == "" -> 2  // title->title
            else -> 3
        }
        class Desk : Clock by system() {  // system->system
            val logs: Map<Int, List<Log>> by lazy { title() }  // title->title
            fun open() = now()  // now->now
        }
    ''')
    assert [row.line for row in project.api.callers("title").results] == [6, 11, 15]
    assert problems(project) == []


def test_flow(make_project):
    project = check_links(make_project, """
        --- shapes.js
        /**
         * @flow strict
         */
        import typeof Other from "./other";
        export opaque type Id: string = string;
        export type Props = {|
          ...Base,
          +size: ?number,
          onPress: string => void,
          [string]: mixed,
        |};
        type Loose<+T> = { item: T, list: Array<*>, ... };
        export class Circle { area(): number { return 1; } }  // @area
        export class Square { area(): number { return 2; } }
        export function isWide(x: mixed): boolean %checks { return true; }  // @wide
        export function draw<T: Circle>(shape: Circle, p: Props): ?Loose<> {  // @draw
          return (shape.area(): any);  // area->area
        }
        export component Card(title: string) renders Box { return <b>{isWide(title)}</b>; }  // isWide->wide
        class Cache {
          +#load: ?(Circle, Array<string>) => void;
          +name: string => interface { size: number };
          pick = (shape: Circle): Circle => shape;
          kind(x: mixed) { return isWide(x, typeof x); }  // isWide->wide
        }
        --- shapes.d.ts
        export function draw(): void;
        --- app.js
        import type { Props } from "./shapes";
        import { draw } from "./shapes";
        const run = (p: Props) => draw(null, p);  // draw->draw
    """)
    assert problems(project) == []
    assert [row.line for row in project.api.definition("Card").results] == [19]


def test_functions_that_a_c_macro_defines(make_project):
    project = check_links(make_project, """
        --- hooks.h
        #define HOOK(name) int name(int code)
        #define TEST(name) void test_##name(void)
        --- hooks.c
        #include "hooks.h"
        HOOK(on_close) { return 0; }  // @close
        TEST(strlen) { strlen(""); }  // strlen->external
        --- ops.c
        #include "hooks.h"
        #define HANDLER(name) static int handle_##name(int code)
        #define ACCESSORS(type, field) \\
            type get_##field(void) { return field; } \\
            void set_##field(type value) { field = value; }
        HANDLER(open)  // @open
        {
            return on_close(code);  // on_close->close
        }
        ACCESSORS(unsigned int, width)  // @width
        int run(void) {
            set_width(get_width());  // set_width->width get_width->width
            return handle_open(3);  // handle_open->open
        }
    """)
    assert [row.within for row in project.api.grep("on_close(code)").results] == ["handle_open"]
    with pytest.raises(LodemapError):
        project.api.rename("get_width", "read_width")


def test_cpp_20_modules(make_project):
    project = check_links(make_project, """
        --- geo.cppm
        module;
        #include <cmath>
        export module geo;
        import <vector>;
        export namespace geo {
        int area(int side) { return side; }  // @square
        int area(int a, int b) { return a; }  // @oblong
        }
        export {
        struct Plot { int fence() const { return 4; } };  // @fence
        }
        --- main.cpp
        import geo;
        int main() {
            Plot plot;
            geo::area(2, 3);  // area->oblong
            return geo::area(2) + plot.fence();  // area->square fence->fence
        }
    """)
    assert problems(project) == []


def test_nuxt_imports_components_and_the_exports_of_some_folders(make_project):
    project = check_links(make_project, """
        --- web/nuxt.config.ts
        export default defineNuxtConfig({});
        --- web/app/composables/useBasket.ts
        export function useBasket() {}  // @basket
        export function count() {}  // @app-count
        --- web/app/utils/show-price.ts
        export default function (n: number) {}  // @price
        --- web/shared/utils/tax.ts
        export const tax = () => 1;  // @tax
        --- web/server/utils/stock.ts
        export function count() {}  // @server-count
        --- web/server/api/stock.get.ts
        count(); tax(); useBasket();  // count->server-count tax->tax useBasket->external
        --- web/app/components/form/TextField.vue
        <template><input /></template>
        --- web/app/components/form/FormLabel.client.vue
        <template><label /></template>
        --- web/app/pages/index.vue
        <script setup>
        useBasket(); count(); tax();  // useBasket->basket count->app-count tax->tax
        showPrice(1);  // showPrice->price
        </script>
        <template><FormTextField /><lazy-form-label /></template>
        --- tools/build.ts
        export const a = useBasket();  // useBasket->external
    """)
    for component in ("TextField", "FormLabel.client"):
        assert "pages/index.vue" in project.text("impact", f"web/app/components/form/{component}.vue")


def test_a_shell_script_sees_the_functions_of_those_that_it_sources(make_project):
    project = check_links(make_project, """
        --- deploy/lib.sh
        announce() { echo; }  # @deploy
        --- backup/lib.sh
        announce() { echo; }  # @backup
        --- clean.sh
        echo
        --- deploy/run.sh
        source "$(dirname "$0")/lib.sh"
        announce start  # announce->deploy
        ./clean.sh
        --- backup/run.sh
        . "${HERE}/../backup/lib.sh"
        announce start  # announce->backup
        bash -e clean.sh
        --- other.sh
        cat clean.sh
        source "$clean"
    """)
    text = project.text("impact", "clean.sh").partition("may refer")[0]
    assert [name in text for name in ("deploy/run.sh", "backup/run.sh", "other.sh")] == [True, True, False]
