"""How Kotlin and Scala choose among functions of one name."""

from marks import check_links


def test_the_number_of_type_arguments_chooses(make_project):
    check_links(make_project, """
        --- A.kt
        fun <A> kinds(): Int = 1  // @one
        fun <A, B> kinds(): Long = 2  // @two
        fun a() = kinds<Int, String>()  // kinds->two
        fun b() = kinds<Int>()  // kinds->one
        --- B.scala
        object B {
          def sorts[A](n: Int) = 1  // @scala-one
          def sorts[A, C](n: Int) = 2  // @scala-two
          sorts[Int, String](1)  // sorts->scala-two
          sorts[Int](1)  // sorts->scala-one
        }
    """)


def test_a_name_is_the_same_with_and_without_backticks(make_project):
    project = check_links(make_project, """
        --- A.kt
        class Box(val `object`: Box) {  // @object
            infix fun `in`(n: Int) = n  // @in
            fun plain() = `in`(1)  // @plain in->in
            fun more(`is`: Box) {
                `is`.`object`.`plain`()  // plain->plain object=>object
                this `in` 2  // in->in
            }
        }
        --- B.scala
        object B {
          def `type`(n: Int) = n  // @type
          val limit = 1  // @limit
          def go(n: Int) = n match { case `limit` => B.`type`(1) }  // type->type limit=>limit
        }
    """)
    assert [(row.line, row.col) for row in project.api.rename("Box.plain", "bare").results] == [(3, 9), (5, 24)]


def test_a_scala_string_or_array_is_a_sequence_if_nothing_else_fits(make_project):
    check_links(make_project, """
        --- A.scala
        object A {
          def eat(c: Char) = ()
          def eat(cs: Seq[Char]) = ()  // @chars
          def sip(s: String) = ()  // @string
          def sip(cs: Seq[Char]) = ()
          eat("word"); sip("word")  // eat->chars sip->string
          def go(letters: Array[Char]) = eat(letters)  // eat->chars
        }
    """)


def test_kotlin_arithmetic_gives_the_wider_number(make_project):
    check_links(make_project, """
        --- A.kt
        import kotlin.math.sqrt
        class Vec
        operator fun Int.times(v: Vec) = v  // @times
        fun Float.half() = 1  // @float
        fun Double.half() = 2  // @double
        fun go(f: Float, all: FloatArray) {
            (2 * f).half()  // half->float
            (f * 2.0).half()  // half->double
            sqrt(all[0] + 1).half()  // half->float
            2 * Vec()  // times->times
        }
    """)


def test_a_kotlin_property_that_cannot_take_a_call_leaves_it_to_a_function(make_project):
    check_links(make_project, """
        --- A.kt
        class Option(val convert: (List<Int>) -> Int, val hint: String)  // @property
        fun Option.convert(block: () -> Int) = this  // @convert
        fun Option.hint(text: String) = this  // @hint
        fun Option.go() {
            convert { 1 }.hint("a")  // convert->convert hint->hint
            convert(listOf(1))  // convert->property
        }
        fun tag(a: Int, b: Int) {}  // @tag
        fun <T> tag(tag: T) = tag(1, 2)  // tag->tag
    """)


def test_kotlin_delegates_companions_and_property_references_carry_types(make_project):
    check_links(make_project, """
        --- A.kt
        class Name { fun trim() {} }  // @trim
        class Other { fun trim() {} }
        class User(val name: Name)
        class Slot<T>(val held: T)
        operator fun <T> Slot<T>.getValue(owner: Any?, property: Any): T = held
        class Rules<T> {
            operator fun <R> kotlin.reflect.KProperty1<T, R>.invoke(check: R.() -> Unit) {}  // @invoke
            fun always() {}  // @always
        }
        interface Check<T> {
            operator fun invoke(value: T)
            companion object { operator fun <T> invoke(build: Rules<T>.() -> Unit) {} }
        }
        open class Base { companion object { fun of(n: Int) = n } }  // @base-of
        class Form : Base() {
            companion object { fun of(a: Int, b: Int) = a }
            val name by Slot(Name())
            fun go() {
                name.trim(); of(1)  // trim->trim of->base-of
                Check<User> {
                    always()  // always->always
                    User::name { trim() }  // invoke->invoke trim->trim
                }
            }
        }
    """)


def test_overloads_that_nothing_tells_apart_are_guesses(make_project):
    check_links(make_project, """
        --- A.kt
        import lib.*
        fun save(file: File): Unit = save(file.any())  // save->path
        fun save(path: Path) {}  // @path
        fun pick(vararg pairs: Pair<String, Int>) {}
        fun pick(vararg words: String) {}  // @words
        fun go(it: Thing, words: Array<String>) {
            save(it.toPath())  // save->path
            save(it.other())  // save->unknown
            pick(*words)  // pick->words
        }
    """)


def test_scala_converts_a_number_or_a_string_only_for_an_operator_that_it_lacks(make_project):
    check_links(make_project, """
        --- A.scala
        class Rule {
          def + (other: Rule) = this  // @plus
          def ~ (other: Rule) = this  // @then
        }
        object A {
          implicit def word(text: String): Rule = new Rule
          implicit def number(n: Int): Rule = new Rule
          def a(n: Int) = "a" + n  // +->external
          def b(n: Int) = n + 1  // +->external
          def c(n: Int, rule: Rule) = n + rule  // +->plus
          def d(rule: Rule) = "a" ~ rule  // ~->then
        }
    """)


def test_a_scala_list_pattern_groups_from_the_right(make_project):
    check_links(make_project, """
        --- A.scala
        class Card { def flip() = 1 }  // @flip
        class Coin { def flip() = 2 }
        object A {
          def go(cards: List[Card]) = cards match {
            case first :: second :: rest => second.flip()  // flip->flip
            case _ :: _ :: rest => rest.head.flip()  // flip->flip
          }
        }
    """)
