from marks import check_links


def test_imports_follow_modules_across_a_workspace(make_project):
    check_links(
        make_project,
        """
        --- go.work
        use (./app ./lib)
        --- lib/go.mod
        module example.test/lib/v2
        --- lib/lib.go
        package lib
        func Open() {} // @lib
        --- lib/odd-folder/a.go
        package gates
        func Open() {} // @gates
        --- lib/os/os.go
        package os
        func Open() {}
        func Shut() {} // @shut
        --- app/go.mod
        module example.test/app
        --- app/other.go
        package main
        func sibling() {} // @sibling
        --- app/tool/main.go
        package main
        func sibling() {}
        --- app/main.go
        package main
        import (
            "os"
            "example.test/lib/v2"
            "example.test/lib/v2/odd-folder"
            . "example.test/lib/v2/os"
        )
        func main() {
            lib.Open() // Open->lib
            gates.Open() // Open->gates
            os.Open("a") // Open->external
            Shut() // Shut->shut
            sibling() // sibling->sibling
        }
    """,
    )


def test_the_ordinary_build_decides_between_namesakes(make_project):
    check_links(
        make_project,
        """
        --- a_windows.go
        package p
        func lock() {}
        --- b.go
        //go:build unix && (!purego || js)
        package p
        func lock() {} // @unix
        --- aa.go
        // +build purego appengine
        package p
        func lock() {}
        --- main.go
        package p
        func run() { lock() } // lock->unix
    """,
    )


def test_the_ordinary_build_decides_between_methods_and_leaves_out_what_go_ignores(make_project):
    check_links(
        make_project,
        """
        --- _lock.go
        package p
        func open() {}
        func (File) Lock() {}
        --- a_windows.go
        package p
        func (File) Lock() {} // @windows
        func wait(f File) { f.Lock() } // Lock->windows
        --- lock.go
        //go:build unix
        package p
        func open() {} // @open
        func (File) Lock() {} // @unix
        --- main.go
        package p
        type File struct{}
        func run(f File) { open(); f.Lock() } // open->open Lock->unix
    """,
    )


PETS = """
        --- pets.go
        package p
        type Cat struct{}
        func (Cat) Speak() {} // @cat
        type Dog struct{}
        func (d *Dog) Speak() {} // @dog
"""


def test_embedding_promotes_the_shallowest_method(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.go
        package p
        import "sync"
        type Basket struct{ Cat }
        type House struct {
            Basket
            *Dog
            sync.Mutex
            onBell func() Cat // @field
        }
        func run(h House) {
            h.Speak() // Speak->dog
            h.Basket.Speak() // Speak->cat
            h.Lock() // Lock->external
            h.onBell().Speak() // onBell->field Speak->cat
        }
    """,
    )


def test_results_containers_and_named_types_carry_their_types(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.go
        package p
        import "slices"
        type Pack []*Dog
        type Maker func() Cat
        func pair() (Cat, *Dog, error) { return Cat{}, nil, nil }
        func run(byCat map[Cat]Pack, maker Maker, pipe chan Dog, thing any) {
            cat, dog, _ := pair()
            cat.Speak() // Speak->cat
            dog.Speak() // Speak->dog
            for cat, pack := range byCat {
                cat.Speak() // Speak->cat
                slices.Clone(pack)[0].Speak() // Speak->dog
            }
            maker().Speak() // maker->local Speak->cat
            if cat, ok := <-pipe; ok {
                cat.Speak() // Speak->dog
            }
            cat.Speak() // Speak->cat
            switch pet := thing.(type) {
            case Cat:
                pet.Speak() // Speak->cat
            case *Dog:
                pet.Speak() // Speak->dog
            }
        }
    """,
    )


def test_generics(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.go
        package p
        type Speaker interface {
            Speak() // @speaker
        }
        type Box[T any] struct{ item T }
        func (b *Box[U]) Get() U { return b.item }
        func First[T any](items []T) T { return items[0] } // @first
        func Zero[T any](seed int) T { var zero T; return zero } // @zero
        func Loud[T Speaker](pet T) {
            pet.Speak() // Speak->speaker
        }
        func run(box Box[Dog], cats []Cat) {
            box.Get().Speak() // Speak->dog
            First(cats).Speak() // First->first Speak->cat
            Zero[Dog](1).Speak() // Zero->zero Speak->dog
        }
    """,
    )


def test_having_the_methods_is_implementing_the_interface(make_project):
    project = make_project(
        PETS
        + """
        --- a.go
        package p
        type Speaker interface{ Speak() }
        type Kitten struct{ Cat }
        type Radio struct{}
        func (Radio) Speak(volume int) {}
        func hear(s Speaker) { s.Speak() }
    """
    )
    assert sorted(row.name for row in project.api.implementers("Speaker").results) == ["Cat", "Dog", "Kitten"]
    assert [row.name for row in project.api.supertypes("Dog").results] == ["Speaker"]
    assert [row.name for row in project.api.impact("Dog.Speak").results] == ["hear"]


def test_types_that_are_written_out_in_a_signature_match_by_their_members(make_project):
    project = make_project("""
        --- a.go
        package p
        type Store interface{ Put(value interface{}, at struct{ X int }) }
        type Disk struct{}
        func (Disk) Put(value any, at struct{ X int }) {}
        type Tape struct{}
        func (Tape) Put(value any, at struct{ Y int }) {}
    """)
    assert [row.name for row in project.api.implementers("Store").results] == ["Disk"]


def test_references_of_a_field_include_literals(make_project):
    project = make_project("""
        --- a.go
        package p
        type Point struct{ X int }
        type Other struct{ X int }
        var all = []Point{{X: 1}}
        var other = Other{X: 2}
        func read() int { return all[0].X }
    """)
    assert [(row.line, row.role) for row in project.api.refs("Point.X").results] == [(4, "write"), (6, "read")]


def test_packages_that_import_each_other_are_a_cycle(make_project):
    project = make_project("""
        --- go.mod
        module m
        --- a/a.go
        package a
        import _ "m/b"
        --- b/b.go
        package b
        import _ "m/a"
    """)
    assert [cycle.files for cycle in project.api.cycles().results] == [["a/a.go", "b/b.go"]]


def test_standard_generic_functions_hand_back_their_argument(make_project):
    check_links(
        make_project,
        """
        --- a.go
        package p
        import ("cmp"; "errors"; "slices"; "sync")
        type Cart struct{}
        func (Cart) Total() {} // @cart
        var shared = sync.OnceValue(func() *Cart { return nil })
        func run(carts []Cart, err error, lock sync.Mutex) {
            shared().Total() // Total->cart
            cmp.Or(carts[0], carts[1]).Total() // Total->cart
            slices.MaxFunc(carts, nil).Total() // Total->cart
            found, _ := errors.AsType[Cart](err)
            found.Total() // Total->cart
            lock.Lock() // Lock->external
        }
    """,
    )


def test_iterator_functions_and_libraries_generics_carry_the_project_s_values(make_project):
    check_links(
        make_project,
        """
        --- pets.go
        package pets
        import ("example.com/lists"; "example.com/lru")
        type Cat struct{}
        func (Cat) Speak() {} // @cat
        type Dog struct{}
        func (Dog) Speak() {}
        func named(yield func(string, Cat) bool) {}
        func run(cats []Cat, cache lru.Cache[Cat]) {
            for _, cat := range named { cat.Speak() } // Speak->cat
            cache.Get().Speak() // Speak->unknown
            lists.First(cats).Speak() // Speak->unknown
            lists.New("a").Speak() // Speak->external
        }
    """,
    )
