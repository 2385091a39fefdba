from marks import check_links

PETS = """
        --- pets/Pets.scala
        package pets
        class Dog { // @dog-class
          def speak(): Unit = () // @dog
          def friend = new Cat // @friend
        }
        class Cat {
          def speak(): Unit = () // @cat
        }
"""


def test_imports_packages_and_package_objects(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- zoo/package.scala
        package object zoo {
          def open(): Unit = () // @open
        }
        --- zoo/tools/Tools.scala
        package zoo.tools
        object Tools {
          def sweep(): Unit = () // @sweep
          def rake(): Unit = () // @rake
        }
        --- zoo/staff/Keeper.scala
        package zoo
        package staff
        import pets.{Dog => Hound, _}
        import tools.Tools
        class Keeper(hound: Hound, cat: Cat) {
          import Tools.sweep
          def work(): Unit = {
            hound.speak() // speak->dog
            open() // open->open
            sweep() // sweep->sweep
            import cat._
            speak() // speak->cat
            _root_.zoo.tools.Tools.rake() // rake->rake
          }
        }
    """,
    )


def test_companions_apply_and_case_classes(make_project):
    project = check_links(
        make_project,
        PETS
        + """
        --- pets/A.scala
        package pets
        case class Cage(pet: Dog) { // @cage
          def this() = this(new Dog) // @empty Cage->cage
          def open(): Unit = () // @open-one
        }
        object Cage {
          def apply(name: String): Cage = new Cage() // @by-name Cage->empty
          def open(): Unit = () // @open-all
        }
        object adopt { def apply(): Cat = new Cat } // @adopt
        class Row { def apply(index: Int): Cat = new Cat } // @row
        object Main {
          def run(row: Row): Unit = {
            Cage(new Dog).copy().pet.speak() // Cage->cage speak->dog
            Cage("a").open() // Cage->by-name open->open-one
            Cage.open() // open->open-all
            adopt().speak() // adopt->adopt speak->cat
            row(0).speak() // apply->row speak->cat
            val cats = Array(List[Cat]().head)
            cats(0).speak() // speak->cat
          }
        }
    """,
    )
    assert [row.line for row in project.api.callers("adopt").results] == [17]


def test_the_last_trait_mixed_in_wins(make_project):
    check_links(
        make_project,
        """
        --- A.scala
        trait Base { def name(): String = "" }
        trait Loud extends Base { override def name() = "L" } // @loud
        trait Soft extends Base { override def name() = "S" } // @soft
        class First extends Base with Loud with Soft {
          def own() = super.name() // name->soft
          def picked() = super[Loud].name() // name->loud
        }
        class Second extends Soft with Loud
        trait Needy { self: Soft =>
          def run() = name() // name->soft
          def other(second: Second) = second.name() // name->loud
        }
    """,
    )


def test_patterns_bind_typed_values(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.scala
        package pets
        case class Pair[A](first: A, second: Cat)
        object Lonely { def unapply(dog: Dog): Option[Cat] = None } // @lonely
        object Main {
          def run(any: Any, pair: Pair[Dog], dogs: List[Dog], byName: Map[String, Cat]) = {
            any match {
              case pet: Cat => pet.speak() // speak->cat
              case whole @ Pair(_, _) => whole.second.speak() // speak->cat
              case Lonely(pet) => pet.speak() // unapply->lonely speak->cat
            }
            pair match { case Pair(pet, _) => pet.speak() } // speak->dog
            dogs match { case head :: _ => head.speak() } // speak->dog
            dogs.headOption match { case Some(pet) => pet.speak() } // speak->dog
            byName.foreach { case (_, pet) => pet.speak() } // speak->cat
            val (left, _) = (new Dog, 1)
            left.speak() // speak->dog
            val cats = for (dog <- dogs; pal = dog.friend) yield pal // friend->friend
            cats.head.speak() // speak->cat
          }
        }
    """,
    )


def test_infix_curried_and_placeholder_calls(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.scala
        package pets
        class Walk(miles: Int)(implicit place: String) { def dog(toy: String)(implicit count: Int) = new Dog }
        class Pack {
          def +(dog: Dog): Pack = this // @plus
          def +:(cat: Cat): Pack = this // @prepend
          def meet(dog: Dog): Cat = dog.friend // @meet
          def each[A](seed: A)(visit: A => Unit): A = seed // @each
        }
        object Main {
          def run(pack: Pack, dogs: Seq[Dog]) = {
            (pack + new Dog meet new Dog).speak() // +->plus meet->meet speak->cat
            new Cat +: pack // +:->prepend
            pack.each(new Dog) { pet => pet.speak() } // each->each speak->dog
            new Walk(1)("park").dog("ball")(2).speak() // speak->dog
            dogs.map(_.friend).foreach(_.speak()) // friend->friend speak->cat map->external
          }
        }
    """,
    )


def test_implicit_classes_and_conversions_need_to_be_in_scope(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/Syntax.scala
        package pets
        class Leash(dog: Dog) { def pull(): Unit = () } // @pull
        object Syntax {
          implicit class DogOps(dog: Dog) { def feed(): Cat = dog.friend } // @feed-dog
          implicit class CatOps(cat: Cat) { def feed(): Unit = () } // @feed-cat
          implicit def leash(dog: Dog): Leash = new Leash(dog)
        }
        --- pets/A.scala
        package pets
        object With {
          import Syntax._
          def run(dog: Dog) = {
            dog.feed() // feed->feed-dog
            dog.friend.feed() // feed->feed-cat
            dog.pull() // pull->pull
          }
        }
        object Without {
          def run(dog: Dog) = dog.pull() // pull->unknown
        }
    """,
    )


def test_standard_names_are_scalas_own_outside_any_package(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- A.scala
        object A {
          def run(dogs: List[pets.Dog]) = dogs.head.speak() // speak->dog
        }
    """,
    )


def test_scala_3(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/A.scala
        package pets
        extension (dog: Dog)
          def feed(): Cat = dog.friend // @feed-dog
        extension (cat: Cat)
          def feed(): Unit = () // @feed-cat
        enum Visit:
          case Empty // @empty
          case By(pet: Dog) // @by
          def log(): Unit = () // @log
        trait Show[A]:
          def show(value: A): String // @show
        given Show[Dog] with
          def show(value: Dog) = value.speak().toString // speak->dog
        def run(dogs: List[Dog])(using shown: Show[Dog]) =
          Dog().feed() // Dog->dog-class feed->feed-dog
          dogs.foreach: dog =>
            dog.friend.feed() // feed->feed-cat
          dogs.zipWithIndex.foreach((dog, _) => dog.speak()) // speak->dog
          Visit.By(Dog()).log() // By->by log->log
          Visit.Empty.log() // Empty=>empty log->log
          summon[Show[Dog]].show(Dog()) // show->show
    """,
    )


def test_calls_to_and_from_java(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- pets/Vet.java
        package pets;
        public class Vet {
            public static Vet onDuty() { return null; } // @on-duty
            public Dog patient() { return null; } // @patient
            void run(Dog dog) { dog.friend().speak(); } // friend->friend speak->cat
        }
        --- pets/A.scala
        package pets
        object A {
          def run() = Vet.onDuty().patient.speak() // onDuty->on-duty patient->patient speak->dog
        }
    """,
    )


SHAPES = """
    --- a/Shape.scala
    package a
    import b.Square
    trait Shape {
      def area: Int
    }
    --- b/Square.scala
    package b
    import a._
    class Square(var side: Int) extends Shape {
      override def area: Int = side
      def grow(): Unit = { side = 2 }
    }
    object Sums {
      def total(shape: Shape) = shape.area
    }
"""


def test_hierarchy_references_and_cycles(make_project):
    api = make_project(SHAPES).api
    assert [row.name for row in api.implementers("Shape").results] == ["Square"]
    assert [row.name for row in api.supertypes("Square").results] == ["Shape"]
    assert [row.name for row in api.impact("Square.area").results] == ["Sums.total"]
    assert [(row.line, row.role) for row in api.refs("side").results] == [(4, "read"), (5, "write")]
    assert [cycle.files for cycle in api.cycles().results] == [["a/Shape.scala", "b/Square.scala"]]


def test_outline(make_project):
    rows = make_project(SHAPES).api.outline("b/Square.scala").results
    assert [(row.line, row.kind, row.signature) for row in rows] == [
        (3, "class", "class Square(var side: Int) extends Shape"),
        (3, "property", "var side: Int"),
        (4, "method", "override def area: Int"),
        (5, "method", "def grow(): Unit"),
        (7, "object", "object Sums"),
        (8, "method", "def total(shape: Shape)"),
    ]


def test_a_standard_wildcard_hides_the_packages_other_files(make_project):
    check_links(
        make_project,
        """
        --- a/File.scala
        package a
        class File(name: String) { def delete(): Unit = () } // @file
        class Shelf // @shelf
        --- a/Library.scala
        package a
        import java.io._
        object Library {
          new File("x").delete() // File->external delete->external
          new Shelf() // Shelf->shelf
        }
        --- a/Hidden.scala
        package a
        import java.io.{File => _, _}
        object Hidden { new File("x") } // File->file
        --- a/Renamed.scala
        package a
        import java.io.{File => JavaFile, _}
        object Renamed { new File("x"); new JavaFile("x") } // File->file JavaFile->external
        --- a/Beside.scala
        package a
        import java.io._
        class Reader // @reader
        object Beside { new Reader() } // Reader->reader
    """,
    )
