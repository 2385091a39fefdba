from marks import check_links

PETS = """
        --- pets/Pets.kt
        package pets
        open class Dog { // @dog-class
            fun speak() {} // @dog
            fun friend() = Cat() // @friend
        }
        class Cat {
            fun speak() {} // @cat
        }
"""


def test_imports_aliases_and_private_functions(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- text/Text.kt
        package text
        fun shout(words: String) = words // @shout
        fun String.quiet() = this // @quiet
        private fun helper() {}
        --- text/Other.kt
        package text
        private fun helper() {} // @helper
        fun run() { helper() } // helper->helper
        --- app/Main.kt
        package app
        import pets.*
        import text.shout as yell
        import text.quiet as hush
        fun main() {
            yell("a").hush() // yell->shout hush->quiet
            Dog().speak() // Dog->dog-class speak->dog
            "a".quiet() // quiet->external
        }
    """,
    )


def test_extensions_go_by_receiver_and_lose_to_members(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.kt
        package pets
        fun Dog.feed() = speak() // @feed-dog speak->dog
        fun Cat.feed() = this.speak() // @feed-cat speak->cat
        fun Dog.speak() {}
        fun Dog.speak(times: Int) {} // @times
        val Dog.pal get() = friend() // @pal
        fun <T> List<T>.second(): T = this[1] // @second
        class Puppy : Dog()
        class Vet {
            fun Cat.check() {} // @check
            fun visit(cat: Cat) { cat.check() } // check->check
        }
        fun run(puppy: Puppy, cats: List<Cat>) {
            puppy.feed() // feed->feed-dog
            puppy.speak() // speak->dog
            puppy.speak(2) // speak->times
            puppy.pal.feed() // pal=>pal feed->feed-cat
            cats.second().speak() // second->second speak->cat
        }
    """,
    )


def test_lambdas_with_receivers_and_scope_functions(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.kt
        package pets
        class Kennel { val pet = Dog() }
        fun kennel(build: Kennel.() -> Unit) = Kennel().build() // build->local
        fun Cat.run(dog: Dog, pet: Cat, dogs: Map<String, Dog>) {
            dog.apply { speak() } // speak->dog apply->external
            dog.also { speak() } // speak->cat
            dog.let { it.friend() }.speak() // friend->friend speak->cat
            with(dog) { this@run.speak() } // speak->cat
            dog.let { run { it.speak() } } // speak->dog
            kennel { this.pet.speak() } // speak->dog
            kennel { pet.speak() } // speak->cat
            dogs.forEach { (_, each) -> each.speak() } // speak->dog
            for ((_, each) in dogs) each.speak() // speak->dog
            val late by lazy { Cat() }
            late.speak() // speak->cat
        }
    """,
    )


def test_companions_constructors_and_invoke(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.kt
        package pets
        class Cage<T>(val pet: T, size: Int = standard()) { // @cage standard->standard
            constructor(pet: T, name: String) : this(pet) // @named Cage->cage
            fun open() {}
            companion object {
                fun standard() = 1 // @standard
                fun open() {} // @open-all
                operator fun invoke() = Cage(Dog()) // @invoke
            }
        }
        class Walk { operator fun invoke(dog: Dog) = dog } // @walk
        fun run(walk: Walk) {
            Cage(Cat()).pet.speak() // Cage->cage speak->cat
            Cage<Dog>(Dog(), "a").pet.speak() // Cage->named speak->dog
            Cage() // Cage->invoke
            Cage.open() // open->open-all
            walk(Dog()).speak() // invoke->walk speak->dog
        }
    """,
    )


def test_named_and_default_arguments(make_project):
    check_links(
        make_project,
        """
        --- A.kt
        fun pad(width: Int = 1, fill: Char = ' ') {} // @width
        fun pad(text: String, vararg more: String) {} // @text
        interface Door { fun close(force: Boolean = false) }
        class Gate : Door {
            override fun close(force: Boolean) {} // @gate
            fun pad(a: Int, b: Int, c: Int) {}
            fun run(close: Boolean) {
                pad(fill = 'x') // pad->width
                pad("a", "b") // pad->text
                close() // close->gate
            }
        }
    """,
    )


def test_smart_casts(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.kt
        package pets
        class Box(val item: Any)
        fun Any.greet() = when (this) {
            is Dog -> speak() // speak->dog
            else -> Unit
        }
        fun run(pet: Any, box: Box) {
            if (pet is Cat) pet.speak() // speak->cat
            when (val item = box.item) {
                is Cat -> item.speak() // speak->cat
            }
            if (box.item is Dog) box.item.speak() // speak->dog
            if (pet !is Dog) return
            pet.speak() // speak->dog
        }
    """,
    )


def test_operators_infix_calls_and_data_classes(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.kt
        package pets
        data class Pack(val lead: Dog, val guest: Cat) {
            operator fun plus(dog: Dog) = this // @plus
            operator fun get(index: Int) = guest // @get
            infix fun meets(other: Pack) = lead // @meets
        }
        fun run(start: Pack) {
            var pack = start
            pack += Dog() // plusAssign->plus
            (pack + Dog())[0].speak() // plus->plus get->get speak->cat
            (pack meets pack).speak() // meets->meets speak->dog
            val (_, guest) = pack.copy()
            guest.speak() // speak->cat
            listOf(Dog()).map(Dog::friend).first().speak() // friend->friend speak->cat
        }
    """,
    )


def test_calls_to_and_from_java(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/Tools.kt
        package pets
        fun adopt(): Dog = Dog() // @adopt
        object Shelter { fun clean() {} } // @clean
        class Owner(val pet: Cat) // @owner
        fun run() {
            val vet = Vet(3) // Vet->vet
            vet.patient.speak() // patient=>patient speak->dog
            vet.all().first().speak() // speak->cat
            vet.treat(1) // treat->by-number
        }
        --- pets/Vet.java
        package pets;
        public class Vet {
            public Vet(int rooms) {} // @vet
            public Dog getPatient() { return null; } // @patient
            public java.util.List<Cat> all() { return null; }
            public void treat(int number) {} // @by-number
            public void treat(String name) {}
            void run(Owner owner) {
                ToolsKt.adopt().speak(); // adopt->adopt speak->dog
                Shelter.INSTANCE.clean(); // clean->clean
                owner.getPet().speak(); // getPet->owner speak->cat
            }
        }
    """,
    )


def test_what_the_grammar_misreads_is_repaired(make_project):
    project = check_links(
        make_project,
        PETS
        + """
        --- pets/A.kt
        package pets
        annotation class Tag(val name: String) // @tag
        @Tag("a") // Tag=>tag
        @Suppress
        class Marked
        class Line { val pet = Cat() }
        fun <T> make(size: Int): T = TODO() // @make
        fun open(size: Int) {} // @open
        fun `is`(pet: Dog) {} // @is
        fun run(in1: Line, any: Any) {
            make<Dog>(1).speak() // make->make speak->dog
            in1.pet.speak() // speak->cat
            open(1) // open->open
            `is`(Dog()) // is->is
            when (any) {
                is Dog if true -> any.speak() // speak->dog
            }
        }
    """,
    )
    facts = project.session().snapshot.facts("pets/A.kt")
    assert facts.problem == ""
    assert [(mark[1][1], mark[2]) for mark in facts.named("Marked")[0].decorators] == [
        ("Tag", ((7, "String", "a"),)),
        ("Suppress", ()),
    ]


SHAPES = """
    --- a/Shape.kt
    package a
    import b.Square
    interface Shape {
        fun area(): Int
    }
    --- b/Square.kt
    package b
    import a.Shape
    class Square(var side: Int) : Shape {
        override fun area() = side
        fun grow() { side = 2 }
    }
    fun total(shape: Shape): String = "${shape.area()}"
"""


def test_hierarchy_references_and_cycles(make_project):
    api = make_project(SHAPES).api
    assert [row.name for row in api.implementers("Shape").results] == ["Square"]
    assert [row.name for row in api.supertypes("Square").results] == ["Shape"]
    assert [row.name for row in api.impact("Square.area").results] == ["total"]
    assert [(row.line, row.role) for row in api.refs("side").results] == [(4, "read"), (5, "write")]
    assert [cycle.files for cycle in api.cycles().results] == [["a/Shape.kt", "b/Square.kt"]]


def test_outline(make_project):
    rows = make_project(SHAPES).api.outline("b/Square.kt").results
    assert [(row.line, row.kind, row.signature) for row in rows] == [
        (3, "class", "class Square(var side: Int) : Shape"),
        (3, "property", "var side: Int"),
        (4, "method", "override fun area()"),
        (5, "method", "fun grow()"),
        (7, "function", "fun total(shape: Shape): String"),
    ]
