from marks import check_links


def test_boxing_and_then_varargs_are_tried_only_if_nothing_else_applies(make_project):
    check_links(
        make_project,
        """
        --- Check.java
        class Check {
            static void same(int a, int b) {} // @ints
            static void same(Object a, Object b) {} // @objects
            static void put(long n) {} // @long
            static void put(Integer n) {} // @boxed
            static void need(Object value, Object message) {} // @message
            static void need(Object value, String template, Object... parts) {} // @template
            static void show(int n) {} // @number
            static void show(Object o) {} // @object
            void run(Integer boxed, Short small) {
                same(boxed, boxed); // same->objects
                same(1, 2); // same->ints
                put(1); // put->long
                put(boxed); // put->boxed
                put(small); // put->long
                need(this, "why"); // need->message
                need(this, "why %s", 1); // need->template
                show(boxed); // show->object
                show('c'); // show->number
            }
        }
        """,
    )


def test_arrays_of_primitives_convert_to_no_other_array(make_project):
    check_links(
        make_project,
        """
        --- Rows.java
        class Rows {
            static void count(long[] all) {} // @longs
            static void count(Object[] all) {} // @objects
            static void count(Object any) {} // @any
            static void add(int... all) {} // @int-varargs
            static <T> void add(T... all) {} // @varargs
            <T> void run(int[] ints, long[] longs, String[] words, T[] items, int[][] grid, T item) {
                count(ints); // count->any
                count(longs); // count->longs
                count(words); // count->objects
                count(items); // count->objects
                count(grid); // count->objects
                count(item); // count->any
                add(ints); // add->int-varargs
                add(words); // add->varargs
            }
        }
        """,
    )


def test_the_most_specific_wins_whatever_its_type_variables_are_called(make_project):
    check_links(
        make_project,
        """
        --- Views.java
        import java.util.*;
        import org.reactivestreams.Subscriber;
        interface Strict<T> extends Subscriber<T> {}
        class Base { static <K> Base of(K key) { return null; } }
        class Heir extends Base { static <K> Heir of(K key) { return null; } } // @hiding
        class Views {
            static <E> void filter(Set<E> all) { // @set
                filter((SortedSet<E>) all); // filter->sorted
            }
            static <E> void filter(SortedSet<E> all) {} // @sorted
            static void join(List<List<String>> nested) {} // @nested
            static void join(List<String>... lists) {} // @lists
            static <T> void feed(Subscriber<T> to) {} // @library
            static <T> void feed(Strict<T> to) {} // @strict
            <K> void run(K key, List<String> words, List<String>[] many, Strict<K> strict, Subscriber<K> loose) {
                Heir.of(key); // of->hiding
                join(words); // join->lists
                join(Arrays.asList(many)); // join->nested
                feed(strict); // feed->strict
                feed(loose); // feed->library
            }
        }
        """,
    )


def test_what_a_lambda_returns_chooses_its_interface(make_project):
    check_links(
        make_project,
        """
        --- Pool.java
        import java.util.concurrent.Callable;
        class Pool {
            void submit(Runnable task) {} // @runnable
            <T> void submit(Callable<T> task) {} // @callable
            void close() {}
            int size() { return 0; }
            void run() {
                submit(() -> { size(); }); // submit->runnable
                submit(() -> close()); // submit->runnable
                submit(() -> size()); // submit->callable
                submit(() -> { return 1; }); // submit->callable
            }
        }
        """,
    )


def test_names_point_to_the_likeliest_overload_for_a_librarys_value(make_project):
    project = check_links(
        make_project,
        """
        --- Log.java
        import java.io.*;
        import java.lang.reflect.*;
        import java.util.regex.Pattern;
        class Log {
            void add(byte[] raw) {}
            void add(String text) {} // @text
            void add(Pattern pattern) {} // @pattern
            void add(Package where) {} // @package
            void add(InputStream in) {} // @stream
            void add(Class<?> type) {} // @class
            void add(Member member) {} // @member
            void add(long number) {} // @long
            void run(FileInputStream file, Method method, json.Parser parser) {
                add(parser.getLongValue()); // add->long
                add(System.getenv("HOME")); // add->text
                add(Pattern.compile("a")); // add->pattern
                add(Log.class.getPackage()); // add->package
                add(file); // add->stream
                add(method); // add->member
                add(method.getReturnType()); // add->class
            }
        }
        """,
    )
    session = project.session()
    links = session.linker.calls(session.snapshot.facts("Log.java"))
    vias = [link.via for link in links if link.name == "add" and link.score >= 0.5]
    assert vias == ["overload"] * 5 + ["type"] * 2


def test_a_librarys_classes_of_one_name_leave_the_overload_unsure(make_project):
    project = make_project(
        """
        --- Mapper.java
        import json.*;
        class Mapper {
            void enable(Parser.Feature feature) {}
            void enable(Generator.Feature feature) {}
            void run(Generator.Feature feature) { enable(feature); }
        }
        """
    )
    session = project.session()
    links = session.linker.calls(session.snapshot.facts("Mapper.java"))
    assert [(link.target.line, link.via) for link in links] == [(3, "overload"), (4, "guess")]


def test_what_a_library_base_supplies_is_not_the_projects(make_project):
    check_links(
        make_project,
        """
        --- Outer.java
        import java.util.concurrent.ConcurrentLinkedQueue;
        import java.util.concurrent.atomic.AtomicInteger;
        interface Simple<T> { boolean offer(T item); }
        class Outer {
            static void set(String name, Object value) {}
            static class Local extends ThreadLocal<Object> {
                void clear() { set(null); } // set->external
            }
            static class Line<T> extends ConcurrentLinkedQueue<T> implements Simple<T> {
                public boolean offer(T item) { return super.offer(item); } // offer->external
            }
            static abstract class Counted extends AtomicInteger implements java.util.List<String> {
                public String get(int index) { return null; }
                public int size() { return get(); } // get->external
            }
        }
        """,
    )


def test_a_call_through_the_class_outlives_a_change_of_signature(make_project):
    check_links(
        make_project,
        """
        --- util/Sizes.java
        package util;
        public class Sizes { public static int size(Object all, int limit) { return 0; } } // @size
        --- App.java
        import static util.Sizes.size;
        class App {
            void run(util.Sizes sizes) {
                util.Sizes.size(this); // size->size
                size(this); // size->size
                sizes.size(this, 1); // size->size
            }
        }
        """,
    )


def test_callers_of_overloads_are_kept_apart_and_leave_out_other_arities(make_project):
    project = make_project(
        """
        --- Sizes.java
        class Sizes {
            int size(String text) { return 0; }
            int size(int[] all) { return 0; }
            void run(Missing.Box<Sizes> box) {
                size("a");
                size(new int[0]);
                box.open().size();
            }
        }
        """
    )
    session = project.session()
    facts = session.snapshot.facts("Sizes.java")
    found = [session.linker.references(method) for method in facts.named("size")]
    assert [[facts.line_of(link.at) for link in each.links] for each in found] == [[5], [6]]
    assert [each.unresolved for each in found] == [[], []]


def test_an_array_stands_for_varargs_in_java_but_not_in_kotlin(make_project):
    check_links(
        make_project,
        """
        --- Dog.java
        import java.util.*;
        import java.util.stream.*;
        class Cat { void speak() {} }
        class Dog {
            void speak() {} // @dog
            void run(Dog[] dogs) {
                Arrays.asList(dogs).get(0).speak(); // speak->dog
                Stream.of(dogs).forEach(each -> each.speak()); // speak->dog
                Arrays.asList(dogs, dogs).get(0)[0].speak(); // speak->dog
            }
        }
        --- Walk.kt
        fun walk(dogs: Array<Dog>) {
            listOf(dogs)[0][0].speak() // speak->dog
        }
        """,
    )
