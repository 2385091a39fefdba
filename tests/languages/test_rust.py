from marks import check_links


def test_paths_follow_modules_re_exports_and_workspace_crates(make_project):
    check_links(
        make_project,
        """
        --- core/Cargo.toml
        [package]
        name = "hive-core"
        edition = "2021"
        --- core/src/lib.rs
        mod count;
        #[path = "elsewhere/wax.rs"]
        pub mod wax;
        with_feature! { pub mod bees; }
        pub use count::count;
        pub fn root() {} // @root
        --- core/src/count.rs
        pub fn count() {} // @count
        --- core/src/elsewhere/wax.rs
        pub fn count() {} // @wax
        --- core/src/bees.rs
        pub mod queen;
        pub fn count() {} // @bees
        --- core/src/bees/queen.rs
        pub fn reign() { // @reign
            super::count(); // count->bees
            crate::count(); // count->count
            super::super::root(); // root->root
        }
        --- app/Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [dependencies]
        hive = { package = "hive-core", path = "../core" }
        --- app/src/main.rs
        use hive::{bees::queen::*, count as total, wax};
        fn main() {
            total(); // total->count
            wax::count(); // count->wax
            reign(); // reign->reign
            std::iter::empty().count(); // count->external
        }
    """,
    )


PETS = """
        --- pets.rs
        pub struct Cat;
        impl Cat {
            pub fn new() -> Self { Cat }
            pub fn speak(&self) {} // @cat
        }
        #[derive(Clone, Default)]
        pub struct Dog { pub speak: u8 }
        impl Dog {
            pub fn speak(&self) {} // @dog
        }
        --- lib.rs
        mod pets;
        use pets::*;
"""


def test_pointers_results_and_closures_carry_types(make_project):
    check_links(
        make_project,
        PETS
        + """
        use std::{collections::HashMap, sync::{Arc, Mutex}};
        async fn find() -> anyhow::Result<Option<Box<Dog>>> { todo!() }
        async fn run(cats: &[Cat], dogs: HashMap<u8, Dog>) -> anyhow::Result<()> {
            Arc::new(Mutex::new(Cat::new())).lock().unwrap().speak(); // speak->cat
            find().await?.unwrap().speak(); // speak->dog
            Dog::default().clone().speak(); // speak->dog
            cats.iter().enumerate().for_each(|(_, pet)| pet.speak()); // speak->cat
            for (_, pet) in &dogs {
                assert_eq!(pet.speak(), ()); // speak->dog
            }
            cats.iter().map(Cat::speak); // speak=>cat
        }
    """,
    )


def test_patterns_take_the_types_of_variants_and_fields(make_project):
    check_links(
        make_project,
        PETS
        + """
        enum Guest<T> { Alone(T), Pair { cat: Cat, dog: Dog } }
        struct Lead(Dog);
        fn run(guest: Guest<Cat>, Lead(walked): Lead, lead: Lead) {
            match guest {
                Guest::Alone(pet) => pet.speak(), // speak->cat
                Guest::Pair { dog: pet, .. } => pet.speak(), // speak->dog
            }
            walked.speak(); // speak->dog
            let pet = Cat::new();
            if let Some(pet) = Some(lead.0) {
                pet.speak(); // speak->dog
            } else {
                pet.speak(); // speak->cat
            }
        }
    """,
    )


def test_traits_bounds_and_associated_types(make_project):
    check_links(
        make_project,
        PETS
        + """
        trait Speak {
            fn speak(&self); // @trait
            fn shout(&self) {} // @shout
        }
        impl Speak for Cat { fn speak(&self) {} }
        trait Loud { fn roar(&self) {} } // @roar
        impl<T: Speak> Loud for T {}
        impl Speak for std::path::PathBuf {
            fn speak(&self) {} // @path
        }
        struct Queue<T>(Vec<T>);
        impl<U> Iterator for Queue<U> {
            type Item = U;
            fn next(&mut self) -> Option<Self::Item> { None }
        }
        struct Name;
        impl From<Cat> for Name { fn from(_: Cat) -> Self { Name } } // @from-cat
        impl From<Dog> for Name { fn from(_: Dog) -> Self { Name } } // @from-dog
        fn run<T>(any: T, boxed: Box<dyn Speak + Send>, queue: Queue<Dog>, path: std::path::PathBuf) where T: Speak {
            any.speak(); // speak->trait
            boxed.speak(); // speak->trait
            Cat.speak(); // speak->cat
            Cat::new().shout(); // shout->shout
            Cat::new().roar(); // roar->roar
            path.speak(); // speak->path
            queue.last().unwrap().speak(); // speak->dog
            Name::from(Dog::default()); // from->from-dog
        }
    """,
    )


def test_macros_have_their_own_names_and_the_default_build_decides(make_project):
    check_links(
        make_project,
        """
        --- Cargo.toml
        [package]
        name = "a"
        edition = "2021"
        [features]
        default = ["full"]
        full = ["fast"]
        --- src/lib.rs
        macro_rules! check { // @macro
            () => { $crate::check() }; // check->function
        }
        pub fn check() {} // @function
        fn write() {}
        #[cfg(not(feature = "fast"))]
        fn sort() {}
        #[cfg(all(unix, feature = "fast"))]
        fn sort() {} // @fast
        #[cfg(windows)]
        fn sort() {}
        fn run() {
            check!(); // check->macro
            write!(out, "{}", sort()); // write->external sort->fast
        }
    """,
    )


def test_hierarchy_references_and_cycles(make_project):
    project = make_project("""
        --- lib.rs
        mod a;
        mod b;
        --- a.rs
        use crate::b::Cat;
        pub trait Speak { fn speak(&self); }
        fn hear(pet: &dyn Speak, _: Cat) { pet.speak() }
        --- b.rs
        use crate::a::Speak;
        pub struct Cat;
        impl Speak for Cat { fn speak(&self) {} }
    """)
    assert [row.name for row in project.api.implementers("Speak").results] == ["Cat"]
    assert [row.name for row in project.api.supertypes("Cat").results] == ["Speak"]
    assert [row.name for row in project.api.impact("Cat::speak").results] == ["hear"]
    assert [(row.path, row.line) for row in project.api.refs("Cat").results] == [("a.rs", 1), ("a.rs", 3), ("b.rs", 3)]
    assert [cycle.files for cycle in project.api.cycles().results] == [["a.rs", "b.rs"]]


def test_imports_and_items_under_conditions(make_project):
    check_links(
        make_project,
        """
        --- Cargo.toml
        [package]
        name = "app"
        edition = "2021"
        [features]
        full = ["net"]
        net = []
        --- demo/Cargo.toml
        [dependencies]
        app = { path = "..", features = ["full"] }
        --- src/lib.rs
        macro_rules! cfg_net { ($($item:item)*) => { $( #[cfg(feature = "net")] $item )* } }
        macro_rules! cfg_not_net { ($($item:item)*) => { $( #[cfg(not(feature = "net"))] $item )* } }
        mod mock {
            pub struct Lock;
            impl Lock { pub fn new() {} }
            pub fn open() {}
            pub fn spawn() {}
        }
        mod real {
            pub struct Lock;
            impl Lock { pub fn new() {} } // @new
            pub fn open() {} // @open
        }
        #[cfg(not(loom))]
        use real::*;
        #[cfg(loom)]
        use mock::*;
        cfg_if::cfg_if! {
            if #[cfg(windows)] { use mock::open; use mock::spawn; }
            else if #[cfg(unix)] { use real::open; use std::thread::spawn; }
            else { use mock::open; }
        }
        cfg_not_net! { fn dial() {} }
        cfg_net! { fn dial() {} } // @dial
        fn run() {
            Lock::new(); // new->new
            spawn(); // spawn->external
            open(); // open->open
            dial(); // dial->dial
        }
    """,
    )


def test_impls_for_aliases_pointers_and_library_types(make_project):
    check_links(
        make_project,
        """
        --- lib.rs
        use std::{process::Child, sync::Arc};
        struct Table<T>(T);
        type Owned = Table<u8>;
        impl Owned { fn grow(&self) {} } // @grow
        trait Sink { fn matched(&self); }
        impl<S: Sink> Sink for Box<S> { fn matched(&self) {} }
        struct Rule;
        impl Rule { fn matched(&self) {} } // @matched
        trait Wake { fn wake(&self); }
        impl Wake for Arc<Rule> { fn wake(&self) {} } // @wake
        trait Stop { fn kill(&self); fn pause(&self); }
        impl Stop for Child {
            fn kill(&self) { self.kill() } // kill->external
            fn pause(&self) {} // @pause
        }
        fn run(table: Owned, rule: Arc<Rule>, child: Child) {
            table.grow(); // grow->grow
            rule.matched(); // matched->matched
            rule.wake(); // wake->wake
            child.kill(); // kill->external
            child.pause(); // pause->pause
        }
    """,
    )


def test_traits_implemented_for_numbers(make_project):
    check_links(
        make_project,
        """
        --- lib.rs
        trait Small { fn widen(self) -> usize; }
        impl Small for u8 { fn widen(self) -> usize { 0 } }
        trait Large { fn widen(self) -> usize; }
        impl Large for u32 { fn widen(self) -> usize { 0 } } // @large
        fn run(slot: u32) {
            slot.widen(); // widen->large
            other::make().widen(); // widen->external
        }
    """,
    )


def test_traits_on_ranges_and_containers_and_parsing(make_project):
    check_links(
        make_project,
        """
        --- lib.rs
        use std::{collections::HashSet, ops::Range, str::FromStr};
        trait Spread { fn spread(self); } // @declared
        impl Spread for Range<u8> { fn spread(self) {} } // @range
        impl<T> Spread for Vec<T> { fn spread(self) {} }
        impl<T> Spread for HashSet<T> { fn spread(self) {} }
        mod halves {
            pub trait Halve { fn halve(&self); fn split(&self); } // @halve
            impl<T> Halve for [T] {
                fn halve(&self) {}
                fn split(&self) {}
            }
            fn inside(items: Vec<u8>) { items.halve() } // halve->halve
        }
        struct Level;
        impl FromStr for Level { fn from_str(text: &str) -> Result<Self, ()> {} } // @parse
        impl std::ops::Add for Level { fn add(self, other: Self) {} }
        impl Level { fn raise(&self) {} } // @raise
        fn run<T>(set: HashSet<u8>, bytes: &[u8], pointer: *mut T) {
            (0..9).spread(); // spread->range
            set.spread(); // spread->declared
            bytes.split(); // split->external
            pointer.add(1); // add->unknown
            "high".parse::<Level>().unwrap().raise(); // parse->parse raise->raise
            "1".parse::<u8>(); // parse->external
        }
    """,
    )


def test_a_local_takes_its_type_from_what_it_is_given_later(make_project):
    check_links(
        make_project,
        PETS
        + """
        fn find() -> Result<Cat, ()> { todo!() }
        fn run(names: Vec<String>) {
            let late;
            late = Cat::new();
            late.speak(); // speak->cat
            let mut best = None;
            names.iter().for_each(|_| best = Some(Cat::new()));
            best.unwrap().speak(); // speak->cat
            let mut list = Vec::new();
            list.insert(0, Cat::new());
            list[0].speak(); // speak->cat
            let mut named = HashMap::new();
            named.insert("Tom", Cat::new());
            named["Tom"].speak(); // speak->cat
            let all = names.iter().map(|_| find()).collect::<Result<Vec<_>, _>>().unwrap();
            all[0].speak(); // speak->cat
            let by_name: HashMap<_, _> = names.iter().map(|name| (name, Cat::new())).collect();
            by_name.get("Tom").unwrap().speak(); // speak->cat
            Arc::clone(&Arc::new(late)).speak(); // speak->cat
        }
    """,
    )


def test_a_library_may_hand_back_what_it_is_given(make_project):
    check_links(
        make_project,
        PETS
        + """
        lazy_static! { static ref TOM: Cat = Cat::new(); }
        fn run(Json(cat): Json<Cat>, shared: web::Data<Cat>, queue: Receiver<Cat>, clock: Clock) {
            cat.speak(); // speak->cat
            TOM.speak(); // speak->cat
            shared.speak(); // speak->unknown
            queue.recv().unwrap().speak(); // recv->external speak->unknown
            clock.now().speak(); // speak->external
        }
    """,
    )


def test_a_function_in_a_macro_belongs_to_the_types_beside_its_calls(make_project):
    project = check_links(
        make_project,
        """
        --- lib.rs
        macro_rules! flags {
            ($name:ident) => { impl $name {
                pub fn is_set(&self) -> bool { true } // @set
                pub fn never_called(&self) {}
            } };
        }
        mod modes;
        mod other;
        fn run(modes: modes::Modes, other: other::Other) {
            modes.is_set(); // is_set->set
            other.is_set(); // is_set->unknown
        }
        --- modes.rs
        pub struct Modes;
        flags!(Modes);
        --- other.rs
        pub struct Other;
    """,
    )
    assert [(row.path, row.line) for row in project.api.callers("flags.is_set").results] == [("lib.rs", 10)]
    assert [row.name for row in project.api.unused().results] == ["run"]


def test_many_modules_see_each_other_through_globs_of_their_root(make_project):
    root = "".join(f"mod m{n}; pub use m{n}::*; " for n in range(20))
    others = "".join(f"\n        --- m{n}.rs\n        use crate::*; pub fn f{n}() {{}}" for n in range(2, 20))
    check_links(
        make_project,
        f"""
        --- lib.rs
        {root}
        pub fn root() {{}} // @root
        --- m0.rs
        use crate::*;
        fn run() {{ wash(); root(); Tame(); drop(1); }} // wash->wash root->root Tame->tame drop->external
        --- m1.rs
        pub fn wash() {{}} // @wash
        pub enum Kind {{ Tame() }} // @tame
        pub use Kind::*;{others}
    """,
    )
