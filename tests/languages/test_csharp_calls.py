"""Which overload or extension a call means in C#."""

from marks import check_links


def test_overloads_by_type_name_default_and_modifier(make_project):
    check_links(
        make_project,
        """
        --- A.cs
        class Money { public static implicit operator Money(decimal amount) => null; }
        class A {
            void Put(int n) {} // @int
            void Put(long n) {} // @long
            void Put(string text, bool loud = false, int times = 1) {} // @text
            void Put(ref int n) {} // @ref
            void Put(Money money) {} // @money
            void Put(int first, params int[] rest) {} // @params
            void Put<T>(List<T> items) {} // @list
            void Put<T>() {} // @generic
            void Put() {} // @none
            void Run(int n, int? maybe) {
                Put(n + 1); // Put->int
                Put(n * 2L); // Put->long
                Put(maybe ?? 0); // Put->int
                Put($"{n}", times: 2); // Put->text
                Put(text: "a", true); // Put->text
                Put(ref n); // Put->ref
                Put(1.5m); // Put->money
                Put(1, 2, 3); // Put->params
                Put(new List<A>()); // Put->list
                Put<A>(); // Put->generic
                Put(); // Put->none
            }
        }
    """,
    )


def test_a_class_hides_the_overloads_of_its_base(make_project):
    check_links(
        make_project,
        """
        --- A.cs
        class Base {
            public void Put(int n) {}
            public virtual void Take(int n) {} // @base
            public void Show(string text) {} // @show
        }
        class Heir : Base {
            public void Put(object any) {} // @put
            public override void Take(int n) { base.Take(n); } // @take Take->base
            protected void Show(object any) {}
        }
        class Page : Form { void Close(int code) {} void Run() { Close(); } } // Close->external
        class A { void Run(Heir heir) {
            heir.Put(1); // Put->put
            heir.Take(1); // Take->take
            heir.Show("a"); // Show->show
        } }
    """,
    )


def test_a_lambda_chooses_by_what_it_returns(make_project):
    check_links(
        make_project,
        """
        --- A.cs
        class Job { public void Stop() {} public int Count() => 0; public Task Wait() => null; }
        class A {
            void On(Action<Job> act) {} // @action
            void On(Func<Job, Task> wait) {} // @task
            void On(Func<Job, int> count) {} // @count
            void On(Action<Job, Job> both) {} // @two
            int Read(int n) => n;
            int Read(string text) => 0; // @read
            void Run(string[] texts) {
                On(job => job.Stop()); // On->action
                On(job => { job.Count(); }); // On->action
                On(job => job.Wait()); // On->task
                On(async job => { await job.Wait(); }); // On->task
                On(job => job.Count()); // On->count
                On((first, second) => {}); // On->two
                texts.Select(Read); // Read=>read
            }
        }
    """,
    )


def test_extension_methods(make_project):
    check_links(
        make_project,
        """
        --- Box.cs
        namespace Boxes;
        public class Box {
            public int Count { get; }
            public void Open() {} // @open
            public void Seal() {} // @seal
            void Own() { Wrap(); } // Wrap->external
        }
        public static class Tools {
            public static void Open(this Box box) {}
            public static void Open(this Box box, int force) {} // @force
            public static int Count(this Box box, bool all) => 0; // @count
            public static T Wrap<T>(this T box) where T : Box => box; // @wrap
            public static bool Exists(this Box box, string path) => true;
            public static void Twice(this Box box) => Wrap(box).Seal(); // Wrap->wrap Seal->seal
            public static void Shout(this string text) {} // @shout
        }
        --- Far.cs
        namespace Far;
        public static class Others { public static void Lose(this Boxes.Box box) {} }
        --- A.cs
        using Boxes;
        class A { void Run(Box box) {
            box.Open(); // Open->open
            box.Open(2); // Open->force
            box.Count(true); // Count->count
            box?.Wrap().Seal(); // Wrap->wrap Seal->seal
            Tools.Wrap(box); // Wrap->wrap
            "a".Trim().Shout(); // Shout->shout
            box.Lose(); // Lose->unknown
            Disk.Exists("a"); // Exists->external
        } }
    """,
    )


def test_extension_blocks(make_project):
    check_links(
        make_project,
        """
        --- A.cs
        class Box { public void Seal() {} } // @seal
        static class Tools {
            extension<T>(List<T> items) {
                public T Head => items[0]; // @head
            }
            extension(Box box) {
                public void Close() => box.Seal(); // @close Seal->seal
                public static Box Make() => new(); // @make
            }
        }
        class A { void Run(List<Box> boxes) {
            boxes.Head.Close(); // Head=>head Close->close
            Box.Make().Seal(); // Make->make Seal->seal
        } }
    """,
    )


def test_a_collection_initialiser_calls_add(make_project):
    check_links(
        make_project,
        """
        --- A.cs
        class Rule { public void Check() {} } // @check
        class Rules : IEnumerable {
            public void Add(Action<Rule> build) {} // @one
            public void Add(string name, Rule rule) {} // @two
        }
        class A { object rules = new Rules {
            rule => rule.Check(), // Add->one Check->check
            { "first", null }, // Add->two
        }; }
    """,
    )
