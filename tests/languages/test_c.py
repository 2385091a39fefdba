from marks import check_links

from lodemap.languages.loading import extract
from lodemap.syntax.facts import HIDDEN


def definitions(source):
    facts = extract("c", source.encode())
    assert not facts.problem
    shown = sorted((d for d in facts.definitions if not d.flags & HIDDEN), key=lambda d: d.at)
    return [f"{d.kind} {d.name}" for d in shown]


def test_calls_link_to_the_body_and_respect_static(make_project):
    check_links(
        make_project,
        """
        --- include/pump.h
        int start(void);
        int drain(void); // @drain
        static inline int limit(int n) { return n; } // @limit
        --- include/unrelated.h
        static inline int limit(int n) { return 0; }
        static inline int lonely(void) { return 0; }
        --- lib/pump.c
        #include <pump.h>
        int start(void) { return limit(1); } // @start limit->limit
        --- lib/fan.c
        static int start(void);
        int spin(void) { return start(); } // start->own
        static int start(void) { return 0; } // @own
        static int atoi(const char *text) { return 0; }
        --- main.c
        #include <stdlib.h>
        #include "pump.h"
        int main(void) {
            start(); // start->start
            drain(); // drain->drain
            lonely(); // lonely->unknown
            return atoi("1"); // atoi->external
        }
    """,
    )


def test_the_nearest_of_two_bodies_is_meant(make_project):
    check_links(
        make_project,
        """
        --- server/log.c
        void report(void) {} // @server
        --- client/log.c
        void report(void) {} // @client
        --- client/main.c
        void report(void);
        int main(void) { report(); } // report->client
        --- server/net/main.c
        int main(void) { report(); } // report->server
    """,
    )


def test_a_replacement_for_a_library_function_needs_a_declaration(make_project):
    check_links(
        make_project,
        """
        --- faults.c
        int fclose(void *file) { return -1; }
        --- compat.h
        char *strndup(const char *text, int size);
        #ifdef _WIN32
        #define open _open
        #endif
        --- compat.c
        char *strndup(const char *text, int size) { return 0; } // @strndup
        --- main.c
        #include "compat.h"
        int main(void) {
            fclose(0); // fclose->external
            open("a", 0); // open->external
            strndup("a", 1); // strndup->strndup
        }
    """,
    )


def test_macros_are_definitions_and_hold_calls(make_project):
    project = check_links(
        make_project,
        r"""
        --- log.h
        struct sink { void (*flush)(void); }; // @flush
        extern struct sink *current;
        void emit(int level); // @emit
        void level(void);
        #define WARN(level) do { \
            emit(level(1)); /* emit->emit */ \
            current->flush(); /* flush->flush */ \
        } while (0)
        #define TRACE(...) emit(0) // @trace
        #define LIMIT 8 // @limit
        --- main.c
        #include "log.h"
        int main(void) { TRACE(LIMIT); } // TRACE->trace LIMIT=>limit
    """,
    )
    assert [row.line for row in project.api.callers("emit").results] == [6, 9]
    assert project.api.callers("level").results == []


def test_every_branch_of_a_conditional_is_read(make_project):
    check_links(
        make_project,
        """
        --- a.c
        void left(void) {} // @left
        void right(void) {} // @right
        #ifdef _WIN32
        static void nap(void) {} // @windows
        static void wait_here(void) { nap(); } // nap->windows
        #else
        static void nap(void) {} // @posix
        #endif
        #if 0
        void left(void) { it's no code
        #endif
        int run(int n) {
        #ifdef FAST
            if (n) { left(); // left->left
        #else
            if (!n) { right(); // right->right
        #endif
                nap(); // nap->posix
            }
        }
        #ifdef TRACING
        static void trace(void) { left(); }
        #else
        static void trace(void) {} // @quiet
        #endif
        void step(void) { trace(); } // trace->quiet
        #define STEP() left() // @first
        void one(void) { STEP(); } // STEP->first
        #undef STEP
        #define STEP() right() // @second
        void two(void) { STEP(); } // STEP->second
    """,
    )


def test_a_prototype_beats_the_stand_in_for_other_builds(make_project):
    check_links(
        make_project,
        """
        --- power.h
        #ifdef CONFIG_POWER
        int suspend(void);
        int resume(void);
        #else
        static inline int suspend(void) { return 0; }
        #define resume() 0
        #endif
        --- power.c
        int suspend(void) { return 1; } // @suspend
        int resume(void) { return 1; } // @resume
        --- main.c
        #include "power.h"
        int main(void) { return suspend() + resume(); } // suspend->suspend resume->resume
    """,
    )


def test_calls_through_fields_bind_to_the_field(make_project):
    project = check_links(
        make_project,
        """
        --- io.h
        typedef struct file file;
        struct socket_ops { int (*read)(void); };
        typedef struct {
            int (*read)(file *); // @read
            file *(*parent)(void);
        } file_ops;
        struct file { const file_ops *ops; union { void (*done)(void); long spare; }; }; // @done
        --- io.c
        #include "io.h"
        static int read_disk(file *f) { return 0; } // @disk
        static const file_ops disk = { .read = read_disk }; // read=>read read_disk=>disk
        int pull(file *all[], void *raw, int (*read)(void)) {
            all[0]->ops->read(0); // read->read
            (*disk.read)(0); // read->read
            ((file *)raw)->ops->parent()->done(); // done->done
            return read(); // read->local
        }
    """,
    )
    rows = project.api.refs("file_ops.read").results
    assert [(row.line, row.role) for row in rows] == [(3, "write"), (5, "call"), (6, "call")]


def test_annotation_macros_do_not_derail_declarations():
    assert definitions("""
        #ifndef GUARD_H
        #define GUARD_H
        BEGIN_DECLS
        struct __packed frame { __u32 size __aligned(4); BIT(ready); char __user *data; } __packed;
        static DEFINE_MUTEX(lock);
        static int count __read_mostly = 1;
        static int __init setup(void) { each_item(item, list) { use(container_of(item, struct frame, size)); } }
        module_init(setup)
        API_PUBLIC(char *) version(void) NO_THROW;
        LIB_API DWORD WINAPI Worker(void *argument);
        asmlinkage long __sys_call(int number) { return 0; }
        int CRC32(const char *data);
        typedef void (CALLBACK *handler)(int);
        enum color { RED, GREEN };
        SYSCALL_DEFINE1(close, unsigned int, fd) { return 0; }
        END_DECLS
        #endif
    """) == [
        "struct frame", "field size", "field data", "variable count", "function setup", "function version",
        "function Worker", "function __sys_call", "function CRC32", "type handler", "enum color", "variant RED",
        "variant GREEN", "function close",
    ]  # fmt: skip


def test_a_tag_and_a_function_may_share_a_name(make_project):
    check_links(
        make_project,
        """
        --- a.c
        struct probe { int id; }; // @tag
        int probe(void) { return 0; } // @function
        int run(void) {
            struct probe found; // probe=>tag
            return probe(); // probe->function
        }
    """,
    )


def test_names_in_a_big_table_are_still_uses(make_project):
    project = make_project("--- a.c\nvoid tick(void) {}\nvoid *table[] = {" + "0, " * 400 + "\ntick };\n")
    assert [(row.line, row.role) for row in project.api.refs("tick").results] == [(3, "read")]


def test_headers_that_include_each_other_are_a_cycle(make_project):
    project = make_project("""
        --- a.h
        #include "sub/b.h"
        #include <time.h>
        --- sub/b.h
        #include "../a.h"
        --- sub/time.h
        #include "../a.h"
    """)
    assert [cycle.files for cycle in project.api.cycles().results] == [["a.h", "sub/b.h"]]


def test_a_header_is_c_or_cpp_by_its_contents():
    languages = {
        "struct class { int new; }; int f(struct class *template); /* std::string */": "c",
        "struct Lens { int focus(); };": "cpp",
        "struct Lens : Glass {};": "cpp",
        "namespace optics {}": "cpp",
        "#include <vector>": "cpp",
    }
    assert {source: extract("c", source.encode()).language for source in languages} == languages


def test_line_endings_change_nothing():
    source = "#define TWICE(x) \\\n  add(x, x)\n// note \\\nint hidden;\n#define ONE 1\nint shown;\n"
    assert (
        definitions(source)
        == definitions(source.replace("\n", "\r\n"))
        == ["macro TWICE", "constant ONE", "variable shown"]
    )


def test_references_and_impact_pass_over_a_static_namesake(make_project):
    api = make_project("""
        --- shape.h
        struct shape { int side; };
        struct square { struct shape base; };
        int area(struct shape *shape);
        --- shape.c
        #include "shape.h"
        int area(struct shape *shape) { return shape->side; }
        void grow(struct square *square) { square->base.side++; }
        --- total.c
        #include "shape.h"
        int total(struct shape *shape) { return area(shape); }
        --- plot.c
        static int area(void) { return 1; }
        int measure(void) { return area(); }
    """).api
    assert [(row.line, row.role) for row in api.refs("side").results] == [(2, "read"), (3, "write")]
    assert [row.name for row in api.impact("shape.c#area").results] == ["total"]
    assert api.implementers("shape.h#shape").results == api.supertypes("square").results == []  # C has no inheritance


def test_conditions_are_decided_as_a_build_on_linux_would(make_project):
    check_links(
        make_project,
        """
        --- clock.c
        #if defined(__APPLE__) && defined(__MACH__)
        void tick(void) {}
        #else /* !(defined(__APPLE__) && defined(__MACH__)) */
        void tick(void) {} // @tick
        #endif
        #if defined(__APPLE__) || \\
            (defined(__unix__) && !defined(__FreeBSD__))
        void tock(void) {} // @tock
        #else
        void tock(void) {}
        #endif
        #if defined(_AIX) || (defined(_MSC_VER) && _MSC_VER < 1900)
        void wind(void) {}
        #elif SPRINGS > 1
        void wind(void) {} // @wind
        #endif
        --- other/clock.c
        void tick(void) {}
        --- main.c
        void run(void) { tick(); tock(); wind(); } // tick->tick tock->tock wind->wind
    """,
    )


def test_of_equally_near_bodies_the_one_for_the_callers_system_is_meant(make_project):
    check_links(
        make_project,
        """
        --- src/aix.c
        void watch(void) {}
        --- src/darwin-watch.c
        void watch(void) {} // @darwin
        --- src/linux.c
        void watch(void) {} // @linux
        --- src/darwin.c
        void start(void) { watch(); } // watch->darwin
        --- src/loop.c
        void run(void) { watch(); } // watch->linux
    """,
    )


def test_a_macro_may_wrap_the_whole_head_of_a_function(make_project):
    project = check_links(
        make_project,
        """
        --- heap.c
        EXPORT(struct node* heap_min(const struct heap* heap));
        UNUSED(static void tick(struct clock* clock)) { // @tick
        }
        EXPORT(struct node* heap_min(const struct heap* heap)) { // @min
            tick(0); // tick->tick
        }
        CHECK(sizeof(int));
        void run(void) { heap_min(0); } // heap_min->min
    """,
    )
    assert {row.name for row in project.api.outline("heap.c").results} == {"tick", "heap_min", "run"}
