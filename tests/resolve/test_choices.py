from textwrap import dedent

from marks import check_links


def test_a_bound_that_names_its_own_variable_still_decides_an_overload(make_project):
    check_links(
        make_project,
        """
        --- Sorter.java
        interface Ranked<T> {}
        class Card implements Ranked<Card> {}
        class Sorter {
            <K extends Ranked<K>> void put(K key) {} // @ranked
            void put(String key) {}
            void run(Card card) {
                put(card); // put->ranked
            }
        }
        """,
    )


def test_of_two_bodies_as_far_away_the_more_general_one_is_meant(make_project):
    project = check_links(
        make_project,
        """
        --- lib/parse.c
        int parse(void) { return 0; } // @general
        --- arch/small/boot/parse.c
        int parse(void) { return 1; } // @boot
        --- arch/small/boot/main.c
        int parse(void);
        int start(void) { return parse(); } // parse->boot
        --- arch/big/kernel/main.c
        int parse(void);
        int run(void) { return parse(); } // parse->general
        """,
    )
    assert [row.score for row in project.api.callers("lib/parse.c#parse").results] == [0.7]


def test_a_name_that_the_parser_made_up_defines_nothing(make_project):
    project = make_project({"a.hpp": "enum : unsigned long long { top = 1 };\nclass Store {};\n"})
    assert [row.name for row in project.api.outline("a.hpp").results] == ["top", "Store"]


def test_among_hundreds_of_extensions_of_one_name_the_receiver_decides(make_project):
    others = "".join(f"class T{n}\nfun T{n}.show() {{}}\n" for n in range(400))
    main = """
        --- Main.kt
        open class Base
        class Heir : Base()
        fun Base.show() {} // @base
        fun String.show() {} // @text
        fun run(heir: Heir, text: String) {
            heir.show() // show->base
            text.show() // show->text
        }
        """
    check_links(make_project, f"--- Others.kt\n{others}{dedent(main)}")


def test_a_large_barrel_passes_on_what_its_modules_pass_on_though_they_import_it(make_project):
    files = {f"p/m{n}.py": f"from p import *\ndef f{n}(): ...\n" for n in range(40)}
    files["p/__init__.py"] = "".join(f"from .m{n} import *\n" for n in range(40))
    files["p/m7.py"] += "from .deep import *\ndef shadowed(): ...\n"
    files["p/m9.py"] += "def shadowed(): ... # @later\n"
    files["p/m20.py"] += "from p import f2\nf2() # f2->second\n"
    files["p/m2.py"] = "def f2(): ... # @second\n"
    files["p/deep.py"] = "def buried(): ... # @buried\n"
    files["p/m3.py"] += "buried() # buried->buried\nshadowed() # shadowed->later\nprint() # print->external\n"
    check_links(make_project, "".join(f"--- {path}\n{text}" for path, text in files.items()))


def test_a_file_that_is_not_source_is_not_taken_for_a_symbol(make_project):
    project = make_project({"a.py": "", "notes.txt": "one\ntwo\n"})
    for asked in ("notes.txt", "notes.txt:1-2"):
        assert "notes.txt is not an indexed source file" in project.run("source", asked).stderr
