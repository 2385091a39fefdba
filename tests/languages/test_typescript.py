from marks import check_links

PETS = """
        --- pets.ts
        export class Cat { kind: "cat" = "cat"; speak() {} }  // @cat
        export class Dog { kind: "dog" = "dog"; speak() {} }  // @dog
"""


def test_members_follow_classes_statics_and_super(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import { Cat, Dog } from "./pets";
        function make() {}  // @function
        abstract class Base<T> {
          constructor(protected readonly pet: T) {}  // @constructor
          static make() { return new this(); }  // @static
          make(): this { make(); return this; }  // @method make->function
          get friend() { return new Dog(); }
          set friend(value) {}
          #secret = () => this.make();  // @secret make->method
          tell() { this.#secret(); }  // #secret->secret
        }
        class Home extends Base<Cat> {
          constructor() { super(new Cat()); }  // super->constructor
          override make() { return super.make(); }  // make->method
          run() { this.pet.speak(); }  // @run speak->cat
        }
        Home.make();  // make->static
        new Home().make().run();  // run->run
        new Home().friend.speak();  // speak->dog
        const mixin = <C>(base: C) => class extends base { extra() {} };  // @extra
        class Mixed extends mixin(Cat) {}
        new Mixed().extra();  // extra->extra
        function build(kind: new () => Dog) { new kind().speak(); }  // speak->dog
        """,
    )


def test_containers_promises_and_callbacks_carry_types(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import { Cat, Dog } from "./pets";
        declare function load<T>(): Promise<T>;  // @load
        async function run(cats: readonly Cat[], named: Map<string, Dog>, table: Record<string, Cat>, ...rest: Dog[]) {
          cats.filter((cat) => cat.speak());  // speak->cat filter->external
          cats.map(() => new Dog())[0].speak();  // speak->dog
          for (const [, dog] of named) dog.speak();  // speak->dog
          table.tom.speak();  // speak->cat
          Object.values(table)[0].speak();  // speak->cat
          rest[0].speak();  // speak->dog
          (await load<Dog>()).speak();  // speak->dog load->load
          const [first, second] = await Promise.all([load<Cat>(), load<Dog>()]);
          first.speak();  // speak->cat
          second.speak();  // speak->dog
          if (1 < named.get("rex")!.speak()) {}  // speak->dog
        }
        interface Options { visit(cat: Cat): void; nested: { each: (this: Cat, dog: Dog) => void } }
        declare function walk(options: Options[]): void;
        walk([{
          visit: (pet) => pet.speak(),  // speak->cat
          nested: { each(pet) { pet.speak(); } },  // speak->dog
        }]);
        declare function later(task: (this: Dog) => void): void;
        later(function () { this.speak(); });  // speak->dog
        """,
    )


def test_aliases_utility_types_and_computed_types(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import type { Cat, Dog } from "./pets";
        type Box<T> = { value: T };
        type Unbox<B> = B extends Promise<infer U> ? U : never;
        type Frozen<T> = { readonly [K in keyof T]: T[K] };
        interface Home { cat: Cat; dog: Dog }
        declare function pick<H extends Home>(home: H): H["dog"];
        const create = () => ({ feed() {} });  // @feed
        function run(a: Box<Cat>, b: Partial<Home>, c: Unbox<Promise<Dog>>,
          d: ReturnType<typeof create>, e: Frozen<Home>) {
          a.value.speak();  // speak->cat
          b.dog?.speak();  // speak->dog
          c.speak();  // speak->dog
          d.feed();  // feed->feed
          e.cat.speak();  // speak->cat
          pick(e).speak();  // speak->dog
        }
        function inline(all: import("./pets").Cat[], loop: Loop) {
          all[0].speak();  // speak->cat
          loop.next.speak();  // speak->unknown
        }
        interface Chain<T> { next: T["next"] }
        interface Loop extends Chain<Loop> {}
        """,
    )


def test_overloads_are_one_symbol_with_several_results(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import { Cat, Dog } from "./pets";
        function adopt(name: string): Cat;
        function adopt(tag: number): Dog;
        function adopt(key: any): any {}  // @adopt
        adopt("tom").speak();  // adopt->adopt speak->cat
        adopt(7).speak();  // speak->dog
        export const find: {  // @find
          <A>(first: A): Cat
          /** Without semicolons, the grammar needs help. */
          <A, B>(first: A, second: B): Dog
        } = null!
        export interface Shelter<in out A> { take(): A }  // @take
        find(1, 2).speak();  // find->find speak->dog
        declare const shelter: Shelter<Cat>;
        shelter.take().speak();  // take->take speak->cat
        """,
    )


def test_tests_narrow_a_union(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import { Cat, Dog } from "./pets";
        declare function isCat(pet: unknown): pet is Cat;
        function run(pet: Cat | Dog, home: { pet: Cat | Dog }) {
          pet.speak();  // speak->cat|dog
          if (pet instanceof Dog) pet.speak();  // speak->dog
          else pet.speak();  // speak->cat
          isCat(pet) && pet.speak();  // speak->cat
          if (home.pet.kind === "dog") home.pet.speak();  // speak->dog
          switch (pet.kind) {
            case "cat": pet.speak(); break;  // speak->cat
            case "dog": pet.speak();  // speak->dog
          }
          if (!isCat(pet)) return;
          pet.speak();  // speak->cat
        }
        """,
    )


def test_declarations_merge(make_project):
    check_links(
        make_project,
        """
        --- a.ts
        export interface Shape { area(): number }  // @area
        export interface Shape { edge(): number }  // @edge
        export function shape(): Shape {}  // @function
        shape.cached = () => 1;  // @cached
        export namespace shape { export function parse() {} }  // @parse
        export namespace shape { export function print() { parse(); } }  // parse->parse
        export enum Fill { Solid }  // @fill
        export namespace Outer.Inner { export class Deep { go() {} } }  // @deep
        --- plugin.ts
        import "./a";
        declare module "./a" { interface Shape { spin(): void } }  // @spin
        --- b.ts
        import { shape, Fill, Outer } from "./a";
        import Inner = Outer.Inner;
        shape().area(); shape().edge(); shape().spin();  // shape->function area->area edge->edge spin->spin
        shape.parse(); shape.cached();  // parse->parse cached->cached
        const fill = Fill.Solid;  // Solid=>fill
        new Inner.Deep().go();  // go->deep
        """,
    )


def test_locals_shadow_for_their_whole_block(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import { Cat, Dog } from "./pets";
        function helper() {}  // @helper
        function run(callback: () => void) {
          if (callback) { const pet = new Dog(); pet.speak(); }  // speak->dog
          const later = () => pet.speak();  // speak->cat
          const pet = new Cat();
          { const helper = callback; helper(); }  // helper->local
          helper(); hoisted();  // helper->helper hoisted->hoisted
          function hoisted() {}  // @hoisted
        }
        """,
    )


def test_jsx_tags_are_calls_and_props_reach_callbacks(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.tsx
        import React, { useRef, useState } from "react";
        import { Cat, Dog } from "./pets";
        interface Props { onPick(cat: Cat): void }  // @pick
        const List: React.FC<Props> = ({ onPick }) => onPick(new Cat());  // @list onPick->pick
        class Old extends React.Component<Props> {  // @old
          render() { this.props.onPick(new Cat()); }  // onPick->pick
        }
        function div() {}
        export function Page() {
          const [dog] = useState<Dog>();
          useRef<Cat>(null).current.speak();  // speak->cat
          return (
            <div title={dog.speak()}>  {/* speak->dog */}
              <List onPick={(pet) => pet.speak()} />  {/* List->list speak->cat */}
              <Old onPick={(pet) => pet.speak()}></Old>  {/* Old->old speak->cat */}
            </div>
          );
        }
        """,
    )


SHAPES = """
    --- shape.ts
    export default interface Shape { area(): number }
    --- square.ts
    import Figure from "./shape";
    /** Four equal sides. */
    @sealed
    export class Square implements Figure {
      constructor(private side: number) {}
      area(): number { return this.side * this.side; }
      grow = (by: number) => { this.side += by; };
    }
    export const sizes = { small: 1, fit() {} };
    export type Pair = { left: Square };
    --- total.ts
    import type Shape from "./shape";
    export const total = (shapes: Shape[]) => shapes.map((shape) => shape.area());
"""


def test_hierarchy_references_and_impact(make_project):
    api = make_project(SHAPES).api
    assert [row.name for row in api.implementers("Shape").results] == ["Square"]
    assert [row.name for row in api.supertypes("Square").results] == ["Shape"]
    assert [row.name for row in api.impact("Square.area").results] == ["total"]
    assert [(row.line, row.role) for row in api.refs("Square.side").results] == [(6, "read"), (6, "read"), (7, "write")]


def test_outline(make_project):
    rows = make_project(SHAPES).json("outline", "square.ts")["results"]
    assert [(row["name"], row["kind"], row["signature"]) for row in rows] == [
        ("Square", "class", "class Square implements Figure"),
        ("Square.constructor", "constructor", "constructor(private side: number)"),
        ("Square.side", "field", "private side: number"),
        ("Square.area", "method", "area(): number"),
        ("Square.grow", "method", "grow = (by: number)"),
        ("sizes", "constant", "export const sizes = { small: 1, fit() {} }"),
        ("sizes.small", "property", "small: 1"),
        ("sizes.fit", "method", "fit()"),
        ("Pair", "type", "export type Pair"),
        ("Pair.left", "field", "left: Square"),
    ]
    assert rows[0]["doc"] == "Four equal sides."


def test_injectors_and_stores_hand_back_the_projects_own(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.ts
        import { inject } from "@angular/core";
        import { defineStore } from "pinia";
        import { create } from "zustand";
        import { Cat, Dog } from "./pets";
        inject(Dog).speak();  // speak->dog
        const useBowl = defineStore("bowl", { state: () => ({ cat: new Cat() }), actions: { fill() {} } });  // @fill
        useBowl().fill(); useBowl().cat.speak();  // fill->fill speak->cat
        const useLead = defineStore("lead", () => ({ clip() {} }));  // @clip
        useLead().clip();  // clip->clip
        interface Walk { start(): void; dog: Dog }  // @start
        const useWalk = create<Walk>()((set, get) => ({ start() { get().dog.speak(); } }));  // speak->dog
        useWalk((walk) => walk.dog).speak(); useWalk.getState().start();  // speak->dog start->start
        """,
    )


def test_the_declared_type_of_a_result_types_the_lambda_that_makes_it(make_project):
    check_links(
        make_project,
        """
        --- a.ts
        interface Maker<T> { make(): T }
        function maker<T>(setUp: (made: T) => void): Maker<T> { throw setUp }
        class Cat { feed() {} } // @cat
        class Dog { feed() {} }
        const cats: Maker<Cat> = maker((made) => made.feed()) // feed->cat
        """,
    )


def test_what_a_library_gives_for_a_type_of_the_project_is_not_taken_for_the_librarys(make_project):
    check_links(
        make_project,
        """
        --- a.ts
        import { Repository } from "orm"
        class User { greet() {} find() {} }
        class Robot { greet() {} }
        function run(users: Repository<User>, texts: Repository<string>) {
          users.find().greet() // find->external greet->unknown
          texts.find().greet() // greet->external
        }
        """,
    )
