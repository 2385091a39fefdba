import random
import subprocess
import sys
from pathlib import Path

import pytest

from lodemap.errors import LodemapError, UsageError
from lodemap.memory.folders import counts, own_folder
from lodemap.memory.format import Memory, parse, render, tidy
from lodemap.operations.recall.memories import memories_about, memories_for
from lodemap.resolve.symbols import lookup

SHOP = """
    --- shop.py
    class Cart:
        def total(self):
            return 1

    class Order:
        def total(self):
            return 2
"""

# Written by release 0.1.0. It must never be changed to make a test pass.
VERSION_1 = b"""---
format: 1
kind: decision
created: '2027-01-02T05:14:50Z'
about: a.py#f
code: sha256:8795b1c438f59538
source: claude-code:f.md
---
Keep `f` pure.

---
It is called from threads.
"""


def drop(project, name, content):
    file = Path(own_folder(str(project.root)), name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return file


def about(project, symbol):
    session = project.session()
    return [(row.text, row.code) for row in memories_about(session, lookup(session.snapshot, symbol)[0])]


@pytest.mark.parametrize("content", [VERSION_1, b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n")])
def test_a_version_1_file_opens(make_project, content):
    project = make_project({"a.py": "def f():\n    return 1\n"})
    file = drop(project, "purity.md", content)
    assert project.json("recall") == {
        "results": [
            {
                "id": "purity",
                "kind": "decision",
                "text": "Keep `f` pure.\n\n---\nIt is called from threads.",
                "created": "2027-01-02T05:14:50Z",
                "about": "a.py#f",
                "code": "current",
                "file": str(file),
            }
        ],
        "total": 1,
        "notes": [],
    }


def test_version_1_is_what_is_written():
    assert render(parse(VERSION_1.decode())).encode() == VERSION_1


def test_any_text_reads_back_as_written():
    pieces = [
        "---",
        "\n",
        "\r\n",
        " ",
        "format: 2",
        "'",
        '"',
        "#",
        ": ",
        "語",
        "😀",
        "\t",
        "null",
        "\x85",
        "\u2028",
        "%",
    ]
    choose = random.Random(4)
    for _ in range(500):
        text, subject = ("".join(choose.choices(pieces, k=choose.randint(1, 8))) for _ in range(2))
        memory = Memory(tidy(text), about="a.py#" + "".join(subject.split()))
        assert parse(render(memory)) == memory


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"---\nformat: 2\n---\nnew\n", "it has format 2, which needs a newer lodemap"),
        (b"---\nformat: 1\nkind: [\n---\ntext\n", "its front matter is not valid YAML"),
        (b"---\nformat: 1\nnever closed\n", "it has no front matter with `format: 1`"),
        (b"---\nformat: 1\nabout: [a]\n---\ntext\n", "`about` in its front matter is not plain text"),
        (b"---\nformat: " + b"[" * 100_000 + b"\n---\n", "its front matter is over 8,000 characters long"),
        (b"\xff\x00\xfe", "it has no front matter with `format: 1`"),
    ],
    ids=["newer", "yaml", "unclosed", "list", "deep", "binary"],
)
def test_an_unreadable_memory_is_reported_and_kept(make_project, content, reason):
    project = make_project()
    file = drop(project, "odd.md", content)
    project.api.remember("still works")
    answer = project.api.recall()
    assert [row.text for row in answer.results] == ["still works"]
    (note,) = answer.notes
    assert note.startswith(f"{file} can't be read as a memory, and is kept: {reason}")
    assert file.read_bytes() == content
    project.api.forget("odd")
    assert not file.exists()


def test_recall_ranks_by_words_and_lists_the_newest_first(make_project):
    project = make_project()
    hashing = project.api.remember("Passwords are hashed with argon2", kind="decision")
    reset = project.api.remember("The reset link for a password lasts an hour")
    deploy = project.api.remember("Deploy on Fridays")
    assert project.api.recall("password hashing").results == [hashing, reset]
    assert project.api.recall(deploy.id).results == [deploy]
    assert project.api.recall(kind="decision").results == [hashing]
    assert project.api.recall("kubernetes").notes == ["No memory matches; the project has 3."]
    assert project.api.recall(limit=1).total == 3
    drop(project, "old.md", b"---\nformat: 1\ncreated: 2001-01-01\n---\nold\n")
    assert project.api.recall().results[-1].id == "old"
    assert memories_for(project.session(), "change how a new user's password gets hashed") == [hashing]


def test_a_hand_edit_is_read_and_never_overwritten(make_project):
    project = make_project()
    first = project.api.remember("use tabs")
    assert project.api.remember("use tabs") == first
    Path(first.file).write_text(Path(first.file).read_text().replace("tabs", "spaces"))
    project.api.remember("use tabs")
    assert sorted(row.text for row in project.api.recall().results) == ["use spaces", "use tabs"]


def test_forget_removes_one_memory_and_takes_only_ids(make_project):
    project = make_project()
    kept, gone = project.api.remember("kept"), project.api.remember("gone")
    assert project.cli("forget", gone.id) == f"Forgot {gone.id}\n"
    for id in (gone.id, f"../{Path(kept.file).parent.name}/{kept.id}", "*", ""):
        with pytest.raises(LodemapError, match="No memory has the id"):
            project.api.forget(id)
    assert project.api.recall().results == [kept]


@pytest.mark.parametrize("text", [" \n", "x" * 100_001, "\udcff"], ids=["blank", "long", "not text"])
def test_bad_text_is_refused(make_project, text):
    project = make_project()
    with pytest.raises(UsageError):
        project.api.remember(text)
    assert counts(str(project.root)) == (0, 0)


def test_a_memory_is_flagged_once_its_symbol_changes(make_project):
    project = make_project(SHOP)
    memory = project.api.remember("in cents", about="Cart.total")
    assert (memory.about, about(project, "Order.total"), about(project, "Cart")) == ("shop.py#Cart.total", [], [])

    source = (project.root / "shop.py").read_text()
    project.write({"shop.py": ("import os\n" + source.replace("return 2", "return 3")).replace("\n", "\r\n")})
    assert about(project, "Cart.total") == [("in cents", "current")]

    project.write({"shop.py": source.replace("return 1", "return 5")})
    assert about(project, "Cart.total") == [("in cents", "changed")]
    assert "about shop.py#Cart.total (its code has changed since)\n  in cents\n" in project.cli("recall")

    Path(memory.file).write_text(Path(memory.file).read_text().replace("kind:", "owner: payments\nkind:"))
    assert project.api.remember("in cents", about="Cart.total").id == memory.id
    assert about(project, "Cart.total") == [("in cents", "current")]
    assert "owner: payments\n" in Path(memory.file).read_text()

    project.write({"shop.py": ""})
    assert [row.code for row in project.api.recall().results] == ["gone"]


def test_a_memory_stays_with_a_member_of_a_component(make_project):
    project = make_project({"Card.vue": "<script>\nexport default { methods: { grow() {} } }\n</script>\n"})
    project.api.remember("by steps", about="grow")
    assert about(project, "grow") == [("by steps", "current")]


def test_a_memory_follows_code_that_moves_unchanged(make_project):
    project = make_project(SHOP)
    project.api.remember("in cents", about="Cart.total")
    project.write({"copy.py": (project.root / "shop.py").read_text()})
    assert about(project, "copy.py#Cart.total") == []
    (project.root / "shop.py").unlink()
    assert about(project, "Cart.total") == [("in cents", "current")]


def test_a_memory_may_be_about_a_file(make_project):
    project = make_project(SHOP)
    project.api.remember("generated by hand", about="shop.py")
    assert about(project, "shop.py") == [("generated by hand", "current")]


def test_an_ambiguous_or_unknown_symbol_keeps_nothing(make_project):
    project = make_project(SHOP)
    with pytest.raises(LodemapError, match=r"Choose one: shop.py#Cart.total, shop.py#Order.total$"):
        project.api.remember("which?", about="total")
    with pytest.raises(LodemapError, match="Did you mean total"):
        project.api.remember("which?", about="totl")
    assert counts(str(project.root)) == (0, 0)


def test_asking_about_a_symbol_without_memories_loads_no_parser(make_project):
    project = make_project(SHOP)
    project.api.remember("in cents", about="Cart.total")
    program = f"""if True:
        import sys
        from lodemap.operations.recall.memories import memories_about
        from lodemap.operations.session import Session
        from lodemap.resolve.symbols import lookup
        session = Session({str(project.root)!r})
        print(memories_about(session, lookup(session.snapshot, "Order")[0]), {{"yaml", "hashlib"}} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[] set()\n"


def test_explore_shows_a_symbols_memories_with_their_flag(make_project):
    project = make_project(SHOP)
    project.api.remember("in cents", about="Cart.total")
    assert "in cents" not in project.cli("explore", "Order.total")
    project.write({"shop.py": (project.root / "shop.py").read_text().replace("return 1", "return 5")})
    assert "(its code has changed since)\n  in cents\n" in project.cli("explore", "Cart.total")
