from marks import check_links

PETS = """
        --- pets.js
        export class Cat { speak() {} }  // @cat
        export class Dog { speak() {} }  // @dog
"""


def test_prototypes_make_classes(make_project):
    project = check_links(
        make_project,
        PETS
        + """
        --- old.js
        const { inherits } = require("util");
        const { Cat } = require("./pets");
        function Base() {  // @base
          this.pet = new Cat();
          this.own = function () { this.run(); };  // @own run->run
        }
        Base.prototype.run = function () { this.pet.speak(); };  // @run speak->cat
        Base.create = function () { return new Base(); };  // @create
        function Heir() { Base.call(this); }  // Base->base
        inherits(Heir, Base);
        Object.assign(Heir.prototype, {
          walk() { Base.prototype.run.call(this); },  // @walk run->run
        });
        var Late = function () {};
        Late.prototype = Object.create(Heir.prototype);
        new Late().walk(); new Late().own();  // walk->walk own->own
        Base.create().run();  // create->create run->run
        """,
    )
    assert [row.name for row in project.api.supertypes("Heir").results] == ["Base"]
    assert [row.name for row in project.api.implementers("Heir").results] == ["Late"]


def test_fields_objects_and_collections_hold_what_is_assigned(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.js
        import { Cat, Dog } from "./pets.js";
        class Home {
          constructor() { this.feed = this.feed.bind(this); this.cats = []; this.dogs = new Map(); }
          add() { this.cats.push(new Cat()); this.dogs.set("rex", new Dog()); }
          feed() {  // @feed
            this.cats.forEach((cat) => cat.speak());  // speak->cat
            this.dogs.get("rex").speak();  // speak->dog
          }
        }
        new Home().feed();  // feed->feed
        function counter() {
          function add() {}  // @add
          return { add, reset: () => {} };  // @reset
        }
        const { add, reset } = counter();
        add(); reset();  // add->add reset->reset
        const tools = {};
        tools.trim = function () { this.pad(); };  // @trim pad->pad
        tools.pad = () => {};  // @pad
        tools.trim();  // trim->trim
        function clean(text) { text.trim(); }  // trim->unknown
        function choose() {
          let pet = new Cat();
          pet = new Dog();
          pet.speak();  // speak->dog
        }
        """,
    )


def test_jsdoc_gives_types(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- types.js
        /**
         * @typedef {Object} Home
         * @property {import("./pets").Cat[]} cats
         * @property {function(): void} lock  // @lock
         */
        /**
         * @callback Visit
         * @param {import("./pets").Dog} dog
         */
        export {};
        --- a.js
        /** @import { Dog as Hound } from "./pets" */
        /**
         * @template T, U
         * @param {T} first
         * @param {U} second
         * @returns {Promise<?U>}
         */
        const last = (first, second) => load();
        /**
         * @param {import("./types").Home} home - where they live
         * @param {Object.<string, Hound>} [named]
         * @param {{ pet: Cat, each: (dog: Hound) => void }} options
         * @param {Object} more
         * @param {Hound} more.guard
         */
        export async function run(home, named, { pet }, more) {
          more.guard.speak();  // speak->dog
          home.cats[0].speak(); home.lock();  // speak->cat lock->lock
          (await last(pet, named.rex)).speak();  // speak->dog
          pet.speak();  // speak->cat
          /** @type {import("./types").Visit} */
          const visit = (dog) => dog.speak();  // speak->dog
          /** @type {Hound} */ (load()).speak();  // speak->dog
        }
        """,
    )


def test_vue_templates_see_scripts_loops_and_components(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- components/PetCard.vue
        <template><p /></template>  <!-- @card -->
        --- Old.vue
        <template>
          <p @click="save(); wipe()">{{ pet.speak() }}</p>  <!-- save->save wipe->wipe speak->dog -->
        </template>
        <script>
        import { Dog } from "./pets";
        const shared = { methods: { wipe() {} } };  // @wipe
        export default {  // @old
          mixins: [shared],
          computed: { pet() { return new Dog(); } },
          methods: { save() { this.$emit("saved"); } },  // @save $emit->external
          mounted() { this.save(); this.wipe(); },  // save->save wipe->wipe
        };
        </script>
        --- New.vue
        <script setup lang="ts">
        import { ref } from "vue";
        import Legacy from "./Old.vue";
        import { Cat, Dog } from "./pets";
        const cats = ref<Cat[]>([]);
        defineProps<{ guard: Dog }>();
        function label(size: number) { cats.value[0].speak(); }  // @label speak->cat
        </script>
        <template>
          <li v-for="(cat, index) in cats" :class="{ big: label(index) }">  <!-- label->label -->
            é {{ 1 < 2 && cat.speak() }}  <!-- speak->cat -->
          </li>
          <Legacy #default="{ label }">{{ label() }}</Legacy>  <!-- Legacy->old label->unknown -->
          <pet-card :sound="guard.speak()" />  <!-- PetCard->card speak->dog -->
        </template>
        """,
    )


def test_svelte_markup_sees_scripts_blocks_and_components(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- src/lib/Card.svelte
        <p>card</p>  <!-- @card -->
        --- src/Page.svelte
        <script lang="ts">
          import Card from "$lib/Card.svelte";
          import { Cat, Dog } from "../pets";
          import { count } from "./stores";
          let cats: Cat[] = [];
          async function load() { return new Dog(); }  // @load
          function tip() {}  // @tip
          $: doubled = tip();  // tip->tip
        </script>
        {#each cats as cat, index (cat.speak())}  <!-- speak->cat -->
          {@const same = cat}
          <Card use:tip title="a {same.speak()}" />  <!-- Card->card tip=>tip speak->cat -->
        {/each}
        {#await load() then dog}{dog.speak()}{/await}  <!-- load->load speak->dog -->
        {#snippet row(pet: Dog)}{pet.speak()}{/snippet}  <!-- @row speak->dog -->
        {@render row($count)}  <!-- row->row count=>count -->
        --- src/stores.js
        export const count = writable(0);  // @count
        """,
    )


def test_a_component_goes_by_the_name_of_its_file(make_project):
    api = make_project(
        """
        --- pet-card.vue
        <template><p /></template>
        --- Badge/index.svelte
        <p>new</p>
        --- Badge/Badge.stories.js
        export default { title: "Badge" };
        --- Page.vue
        <template>
          <pet-card />
        </template>
        --- Page.svelte
        <script>import Badge from "./Badge/index.svelte";</script>
        <Badge />
        """
    ).api
    assert [(row.path, row.line) for row in api.callers("PetCard").results] == [("Page.vue", 2)]
    assert [(row.path, row.line) for row in api.callers("Badge").results] == [("Page.svelte", 2)]


def test_hierarchy_references_impact_and_cycles(make_project):
    api = make_project(
        """
        --- shape.js
        import { Square } from "./square.js";
        export class Shape { area() {} box() { return new Square(); } }
        /** @param {Shape} shape */
        export function total(shape) { return shape.area(); }
        --- square.js
        import { Shape } from "./shape.js";
        export class Square extends Shape {
          side = 1;
          area() { return this.side; }
          grow() { this.side += 1; }
        }
        --- plot.js
        export class Plot { side = 2; area() { return this.side; } }
        export const measure = () => new Plot().area();
        """
    ).api
    assert [row.name for row in api.implementers("Shape").results] == ["Square"]
    assert [row.name for row in api.supertypes("Square").results] == ["Shape"]
    assert [row.name for row in api.impact("Square.area").results] == ["total"]
    assert [(row.line, row.role) for row in api.refs("Square.side").results] == [(4, "read"), (5, "write")]
    assert [cycle.files for cycle in api.cycles().results] == [["shape.js", "square.js"]]


def test_an_object_inside_the_exports_or_another_object_takes_members(make_project):
    check_links(
        make_project,
        """
        --- utils.js
        exports.array = {};
        exports.array.unique = function () {}; // @array
        var app = { text: {} };
        app.text.unique = function () {}; // @text
        app.text.unique(); // unique->text
        --- main.js
        const utils = require("./utils");
        utils.array.unique(); // unique->array
        """,
    )
