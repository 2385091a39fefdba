"""What names mean in C#: namespaces, usings, projects, declarations and the types of variables."""

import pytest
from marks import check_links

PETS = """
        --- Pets.cs
        namespace Pets;
        public class Dog {
            public Dog() {} // @new-dog
            public void Speak() {} // @dog
        }
        public class Cat {
            public void Speak() {} // @cat
        }
"""


def test_namespaces_are_searched_from_the_inside_out(make_project):
    check_links(
        make_project,
        """
        --- a.cs
        namespace Shop { class Tool {} } // @outer
        namespace Shop.Parts { class Bolt {} } // @bolt
        namespace Shop.Parts.Deep { class Nut {} } // @nut
        namespace Garden { class Tool {} class Hose {} } // @garden
        --- b.cs
        using Garden;
        namespace Shop.Web {
            using Parts;
            class A { void Run() {
                new Tool(); // Tool->outer
                new Hose(); // Hose->garden
                new Bolt(); // Bolt->bolt
                new Nut(); // Nut->external
                new Parts.Deep.Nut(); // Nut->nut
                new global::Garden.Tool(); // Tool->garden
            } }
        }
    """,
    )


def test_aliases_and_static_usings(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- Sums.cs
        namespace Maths;
        public static class Sums {
            public static int Twice(int n) => n; // @twice
        }
        --- A.cs
        using Hound = Pets.Dog;
        using P = Pets;
        using Cats = System.Collections.Generic.List<Pets.Cat>;
        namespace App;
        using static Maths.Sums;
        class A { void Run(Cats cats) {
            new Hound().Speak(); // Hound->new-dog Speak->dog
            new P.Cat().Speak(); // Speak->cat
            cats[0].Speak(); // Speak->cat
            Twice(1); // Twice->twice
        } }
    """,
    )


def test_global_usings_hold_in_their_own_project(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- One/One.csproj
        <Project Sdk="Microsoft.NET.Sdk" />
        --- One/Usings.cs
        global using Pets;
        global using Pet = Pets.Cat;
        --- One/A.cs
        class A { void Run(Dog dog, Pet pet) {
            dog.Speak(); // Speak->dog
            pet.Speak(); // Speak->cat
        } }
        --- Two/Two.csproj
        <Project Sdk="Microsoft.NET.Sdk"><!-- <Using Include="Pets" /> --></Project>
        --- Two/B.cs
        class B { void Run(Dog dog) { dog.Speak(); } } // Speak->external
    """,
    )


def test_usings_of_project_files_and_of_the_sdk(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- Setup.cs
        namespace Microsoft.Extensions.DependencyInjection;
        public static class Setup {
            public static void AddPets(this IServiceCollection services) {} // @add
        }
        --- Directory.Build.props
        <Project><ItemGroup><Using Include="Pets" /></ItemGroup></Project>
        --- Web/Web.csproj
        <Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><Using Include="Pets.Cat" Alias="Pet" /></ItemGroup></Project>
        --- Web/Program.cs
        WebApplication.CreateBuilder(args).Services.AddPets(); // AddPets->add
        new Dog().Speak(); // Speak->dog
        new Pet().Speak(); // Speak->cat
        --- Tool/Tool.csproj
        <Project Sdk="Microsoft.NET.Sdk"><ItemGroup><Using Remove="Pets" /></ItemGroup>
        --- Tool/Program.cs
        new Dog().Speak(); // Speak->external
        Host.Services.AddPets(); // AddPets->external
    """,
    )


def test_project_references_settle_namesakes(make_project):
    check_links(
        make_project,
        """
        --- a/A.csproj
        <Project />
        --- a/Clock.cs
        namespace Time; public class Clock {}
        --- far/b/B.csproj
        <Project />
        --- far/b/Clock.cs
        namespace Time; public class Clock {} // @clock
        --- far/b/Program.cs
        partial class Program { static void Start() {} }
        --- c/C.csproj
        <Project><ItemGroup><ProjectReference Include="..\\far\\b\\B.csproj" /></ItemGroup></Project>
        --- c/Program.cs
        partial class Program {
            static void Start() {} // @start
            static void Main() { new Time.Clock(); Start(); } // Clock->clock Start->start
        }
    """,
    )


def test_types_of_one_name_differ_by_their_type_parameters(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- a.cs
        namespace A;
        public static class Result { // @plain
            public static B.Result<T> Of<T>(T value) => new B.Result<T>(); // @of Result->generic
        }
        public class List {} public class Task { public void Wait() {} } // @task
        --- b.cs
        namespace B;
        public partial class Result<T> : object { public static T Empty; } // @generic
        public partial class Result<T> { public T Value; }
        --- c.cs
        using A; using B; using Pets;
        class C { void Run(List<Cat> cats, Task task) {
            Result.Of(new Dog()).Value.Speak(); // Result=>plain Of->of Speak->dog
            Result<Cat>.Empty.Speak(); // Result=>generic Speak->cat
            cats[0].Speak(); // Speak->cat
            task.Wait(); // Wait->task
        } }
    """,
    )


def test_partial_methods_and_explicit_implementations(make_project):
    check_links(
        make_project,
        """
        --- a.cs
        interface IDoor { void Open(); } // @interface
        partial class Door : IDoor {
            void IDoor.Open() => Open(); // Open->open
            partial void Opened();
            void Run(IDoor other) { Opened(); other.Open(); } // Opened->opened Open->interface
        }
        --- b.cs
        partial class Door {
            public void Open() {} // @open
            partial void Opened() {} // @opened
        }
    """,
    )


def test_properties_indexers_events_and_delegates(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- A.cs
        using Pets;
        delegate Cat Swap(Dog dog);
        enum Mood { Calm } // @mood
        class Home {
            public Dog Pet { get => field; set => value.Speak(); } // @pet Speak->dog
            public Dog this[int at] => Pet; // @by-number Pet=>pet
            public Cat this[string name] { get { return null; } } // @by-name
            public event Swap Swapped; // @swapped
            Mood Mood { get; set; } // @property
            void Run(Home home, Func<Cat> make) {
                home[0].Speak(); // this[]->by-number Speak->dog
                home?["Tom"].Speak(); // this[]->by-name Speak->cat
                Swapped += dog => { dog.Speak(); return null; }; // Swapped=>swapped Speak->dog
                Swapped(Pet).Speak(); // Swapped->swapped Speak->cat
                Swapped?.Invoke(Pet).Speak(); // Speak->cat
                make().Speak(); // make->local Speak->cat
                var calm = Mood.Calm; // Mood=>mood
                Mood = calm; // Mood=>property
            }
        }
    """,
    )


def test_constructors_records_and_target_typed_new(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- A.cs
        using Pets;
        record Pair(Dog First, Cat Second); // @pair
        class Kennel(Dog dog) { // @kennel
            public Kennel() : this(new()) { dog.Speak(); } // @empty Kennel->kennel new->new-dog Speak->dog
            public Dog Spare { get; init; } = new(); // @spare Dog->new-dog
        }
        class Shed : Kennel {
            Shed() : base() {} // Kennel->empty
            async Task<Dog> Fetch() { return new(); } // Dog->new-dog
            void Run() {
                Pair pair = new(null, null); // Pair->pair
                (pair with { Second = null }).First.Speak(); // Second=>pair Speak->dog
                var (first, second) = pair;
                second.Speak(); // Speak->cat
                new Kennel { Spare = new() }; // Kennel->empty Spare=>spare new->new-dog
                List<Dog> dogs = [new()]; // Dog->new-dog
            }
        }
    """,
    )


def test_patterns_tuples_and_anonymous_objects(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- A.cs
        using Pets;
        record Pair(Dog First, Cat Second); // @pair
        struct Tag { public Cat Value; }
        class A {
            Cat pet;
            (Dog Dog, Cat Cat) Both() => default;
            void Run(object any, Pair pair, Dog[] dogs, Tag? tag) {
                var _ = any switch { Dog pet => pet.Speak(), _ => 0 }; // Speak->dog
                pet.Speak(); // Speak->cat
                if (any is not Dog found) return;
                found.Speak(); // Speak->dog
                if (pair is { Second: var second }) second.Speak(); // Second=>pair Speak->cat
                if (any is Pair(var left, _)) left.Speak(); // Speak->dog
                if (dogs is [var head, ..]) head.Speak(); // Speak->dog
                switch (any) { case Cat cat when cat != null: cat.Speak(); break; } // Speak->cat
                Both().Cat.Speak(); // Speak->cat
                Both().Item1.Speak(); // Speak->dog
                new { pair.First, Other = pet }.First.Speak(); // Speak->dog
                tag.Value.Value.Speak(); // Speak->cat
                tag?.Value.Speak(); // Speak->cat
            }
        }
    """,
    )


def test_linq_queries_and_tasks(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- A.cs
        using Pets;
        class Home { public Dog Dog; public List<Cat> Cats; }
        class A { async Task Run(Home[] homes, Dictionary<Cat, Dog> friends, IAsyncEnumerable<Cat> strays) {
            homes.Where(h => h.Dog != null).SelectMany(h => h.Cats).First().Speak(); // Speak->cat
            homes.GroupBy(h => h.Dog).ToList().ForEach(g => g.Key.Speak()); // Speak->dog
            var dogs = from h in homes from c in h.Cats let d = h.Dog where c.Speak() select d; // Speak->cat
            foreach (var dog in dogs) dog.Speak(); // Speak->dog
            var keys = from h in homes group h by h.Dog into g select g.Key.Speak(); // Speak->dog
            foreach (var (cat, friend) in friends) friend.Speak(); // Speak->dog
            if (friends.TryGetValue(null, out var found)) found.Speak(); // Speak->dog
            (await Task.Run(async () => homes[0].Dog).ConfigureAwait(false)).Speak(); // Speak->dog
            await foreach (var stray in strays) stray.Speak(); // Speak->cat
        } }
    """,
    )


def test_what_libraries_hand_back(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- A.cs
        using Pets;
        class User { public static void Greet() {} }
        class Store : DbContext { public DbSet<Cat> Cats { get; } }
        class A(IServiceProvider services, IOptions<Dog> options, Store store) : ControllerBase {
            async Task Run(Parrot parrot) {
                services.GetRequiredService<Cat>().Speak(); // Speak->cat
                options.Value.Speak(); // Speak->dog
                (await store.Cats.AsNoTracking().FirstAsync()).Speak(); // Speak->cat
                parrot.Speak(); // Speak->external
                parrot.OnWake(bird => bird.Speak()); // Speak->external
                User.Greet(); // Greet->external
            }
        }
    """,
    )


def test_top_level_statements_and_local_functions(make_project):
    check_links(
        make_project,
        PETS
        + """
        --- Program.cs
        using Pets;
        var pet = Make(); // Make->make
        pet.Speak(); // Speak->dog
        Dog Make() => new(); // @make
        class A {
            Cat pet;
            void Run() { pet.Speak(); Inner(); void Inner() {} } // @inner Speak->cat Inner->inner
        }
        --- Other.cs
        class B { void Run() { Make(); } } // Make->external
    """,
    )


def test_attributes_construct_their_class(make_project):
    check_links(
        make_project,
        """
        --- A.cs
        class Audit {}
        class AuditAttribute : Attribute {
            public AuditAttribute(string why) {} // @audit
            public int Level { get; set; } // @level
        }
        class Marker : Attribute {} // @marker
        [Audit("money", Level = 2)] // Audit->audit Level=>level
        class A { [Marker, Obsolete] void Run() {} } // Marker->marker Obsolete->external
    """,
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_branch_of_a_conditional_is_read(make_project, newline):
    source = """class A {
        #if NET
            void Fast() { Log(); }
        #elif MONO
            void Slow() { Log(); }
        #else
            void Slowest() { Log(); }
        #endif
        #if false
            void Gone() { Log( }
        #endif
        #if NET
            void Split(long n) {
        #else
            void Split(int n) {
        #endif
                Log();
            }
            void Log() {}
        }"""
    project = make_project("--- B.cs\nclass B {}")
    (project.root / "A.cs").write_bytes(source.replace("\n", newline).encode())
    assert [row.line for row in project.api.callers("Log").results] == [3, 5, 7, 17]


SHAPES = """
    --- A/IShape.cs
    using B;
    namespace A;
    public interface IShape {
        double Area();
        Square Box { get; }
    }
    --- B/Square.cs
    using A;
    namespace B;
    public class Square : IShape {
        int side;
        [Pure]
        public double Area() => side * side;
        public double Area(int scale) { side = scale; return 0; }
        static double Total(IShape shape) => shape.Area();
        public Square Box
        {
            get { Area(2); return this; }
        }
    }
"""


def test_hierarchy_references_and_cycles(make_project):
    api = make_project(SHAPES).api
    assert [row.name for row in api.implementers("IShape").results] == ["B.Square"]
    assert [row.name for row in api.supertypes("Square").results] == ["A.IShape"]
    assert [row.name for row in api.impact("B/Square.cs:6").results] == ["B.Square.Total"]
    assert [row.name for row in api.impact("B/Square.cs:7").results] == ["B.Square.Box"]
    assert [(row.line, row.role) for row in api.refs("side").results] == [(6, "read"), (6, "read"), (7, "write")]
    assert [cycle.files for cycle in api.cycles().results] == [["A/IShape.cs", "B/Square.cs"]]


def test_outline(make_project):
    rows = make_project(SHAPES).api.outline("B/Square.cs").results
    assert [(row.line, row.kind, row.signature) for row in rows] == [
        (2, "namespace", "namespace B"),
        (3, "class", "public class Square : IShape"),
        (4, "field", "int side"),
        (6, "method", "public double Area()"),
        (7, "method", "public double Area(int scale)"),
        (8, "method", "static double Total(IShape shape)"),
        (9, "property", "public Square Box"),
    ]


def test_the_only_namesake_is_out_of_reach_without_a_reference(make_project):
    users = {
        "Alone": ("", "external"),
        "Refers": ('<ProjectReference Include="../Time/Time.csproj" />', "clock"),
        "Indirect": ('<ProjectReference Include="../Refers/Refers.csproj" />', "clock"),
        "Packaged": ('<PackageReference Include="Time" />', "clock"),
        "Links": ('<Compile Include="../Time/Clock.cs" />', "clock"),
        "Imports": ('<Import Project="../common.props" />', "clock"),
        "Targeted": ("", "clock"),
    }
    check_links(
        make_project,
        """
        --- Time/Time.csproj
        <Project />
        --- Time/Clock.cs
        namespace Time; public class Clock {} // @clock
        --- Targeted/Directory.Build.targets
        <Project><ProjectReference Include="../Time/Time.csproj" /></Project>"""
        + "".join(
            f"""
        --- {name}/{name}.csproj
        <Project>{item}</Project>
        --- {name}/Use.cs
        using Time;
        class {name} {{ object made = new Clock(); }} // Clock->{target}"""
            for name, (item, target) in users.items()
        ),
    )
