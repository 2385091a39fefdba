import random
import textwrap

import pytest
from support import FAMILIES, damage, sample

from lodemap.catalogue import language_of
from lodemap.languages.loading import extract
from lodemap.search.chunks import chunks_of, count_branches, without_comments


def outline(text, language="python"):
    source = textwrap.dedent(text).lstrip("\n").encode()
    return [(c.first, c.last, c.owner, c.name) for c in chunks_of(source, extract(language, source))]


def test_chunks_follow_definitions_with_their_comments():
    assert outline("""
        import os
        LIMIT = 3

        # Why this exists.
        @cached
        def outer():
            def inner(): ...
            return inner

        class Box:
            size = 1

            def open(self):
                self.state = 1

            colour = 2
    """) == [(1, 2, "", ""), (4, 8, "", "outer"), (10, 11, "", "Box"), (13, 14, "Box", "open"), (16, 16, "Box", "")]


def test_a_block_comment_goes_with_what_follows_it():
    assert outline(
        """
        const a = 1;
        /* One,
           two. */
        function f() {
        }
        """,
        "javascript",
    ) == [(1, 1, "", ""), (2, 5, "", "f")]


def test_a_long_function_is_cut_evenly_and_gives_up_its_inner_functions():
    text = "def long():\n" + "    step()\n" * 99 + "    def inner():\n        pass\n"
    assert outline(text) == [(1, 50, "", "long"), (51, 100, "long", ""), (101, 102, "long", "inner")]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [(0, []), (1, [(1, 1)]), (80, [(1, 80)]), (81, [(1, 80), (71, 81)]), (160, [(1, 80), (71, 150), (141, 160)])],
)
def test_text_goes_in_blocks_that_overlap(lines, expected):
    assert [chunk[:2] for chunk in chunks_of(b"word\n" * lines, None)] == expected


@pytest.mark.parametrize("seed", range(20))
def test_every_line_with_words_is_in_exactly_one_short_chunk(seed):
    chance = random.Random(seed)
    lines, depth = ["def first(): pass"], 0
    for number in range(chance.randrange(400)):
        depth = chance.randint(0, depth) if chance.random() < 0.1 else depth
        line = chance.choice(
            [f"class C{number}:", f"def f{number}(a):", "# note", "", "x = 1; y = 2", "go(", *["go()"] * 9]
        )
        lines.append("    " * depth + line)
        depth += line.endswith(":")
    source = "\n".join(lines).encode()
    chunks = chunks_of(source, extract("python", source))
    covered = [line for chunk in chunks for line in range(chunk.first, chunk.last + 1) if lines[line - 1].strip()]
    assert covered == [number for number, line in enumerate(lines, 1) if line.strip()]
    assert max(chunk.last - chunk.first for chunk in chunks) < 80


@pytest.mark.parametrize("blank", ["\f", "\v", " \f\r"])
def test_a_line_of_any_blank_character_is_blank(blank):
    text = f"def a():\n    return 1\n\n{blank}\ndef b():\n    return 2\n"
    assert [chunk[3] for chunk in outline(text)] == ["a", "b"]


@pytest.mark.parametrize("family", FAMILIES)
def test_damaged_source_gives_chunks_that_lie_inside_it_in_order(family):
    chance = random.Random(family)
    for path, source in sample(family).items():
        for _ in range(15) if (language := language_of(path)) else ():
            lines = damage(source, chance).split(b"\n")
            for _ in range(3):
                lines.insert(chance.randint(0, len(lines)), chance.choice([b"\f", b"\v", b"\r", b"\x1c", b"});"]))
            damaged = chance.choice([b"\n", b"\n", b"\r\n", b"\r"]).join(lines)
            chunks = chunks_of(damaged, extract(language.name, damaged))
            assert all(1 <= chunk.first <= chunk.last <= damaged.count(b"\n") + 1 for chunk in chunks), damaged
            assert chunks == sorted(chunks), damaged


def test_the_methods_of_an_anonymous_class_and_of_an_object_are_chunks():
    java = """
        class Adapters {
            Adapters() {}
            static final Adapter URI = new Adapter() {
                void read() {
                }
            };
        }
    """
    assert outline(java, "java") == [
        (1, 1, "", "Adapters"),
        (2, 2, "Adapters", "constructor"),
        (3, 3, "Adapters", "URI"),
        (4, 5, "Adapters.URI", "read"),
    ]
    literal = "const formats = {\n  whole(x) {\n    return x\n  }\n}\n"
    assert outline(literal, "javascript") == [(1, 1, "", "formats"), (2, 4, "formats", "whole")]


def test_branches_are_counted_in_code_and_not_in_comments():
    code = without_comments(b'# if only\ndef f(x):\n    """Does it\n    if it can."""\n    if x:\n        iffy()')
    assert (code, count_branches(code)) == (b"\ndef f(x):\n    if x:\n        iffy()", 1)
