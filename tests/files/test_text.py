"""Encodings, line ends, notebooks and scripts, through the operations that read and write them."""

import json
import subprocess

import pytest

from lodemap.errors import LodemapError, UsageError
from lodemap.files.languages import language_in
from lodemap.files.text import text_of

PADDING = "".join(f"def helper_{number}(value):\n    return value + {number}\n" for number in range(60))
WORDS = {
    "cp1252": "Prépare un café crème à 5 €",
    "cp932": "ユーザー名を表示します",
    "gbk": "计算会员每月积分并发送通知",
    "cp1251": "Проверка размера файла",
    "utf-16": "Größe 在庫",
    "utf-16-le": "Größe 在庫",
}
RATES = {"rates.py": "def fee(): ...\n"}


def bill(words, name="fee"):
    return f"from rates import {name}\ndef total():\n    return '{words}', {name}()\n# the fee\n"


def places(rows):
    return [(row.path, row.line) for row in rows]


def applied(project, diff):
    subprocess.run(["git", "apply"], input=diff.encode(errors="surrogateescape"), cwd=project.root, check=True)


@pytest.mark.parametrize("encoding", WORDS)
def test_one_line_among_many_tells_the_encoding(encoding):
    text = bill(WORDS[encoding]) + PADDING
    assert text_of("bill.py", text.encode(encoding)) == text.encode()


@pytest.mark.parametrize("saved", [b"", b"a\r\nb\r\n", b"x = '\r'\ny\n", b"\x7fELF\2\1\1" + bytes(60) + b"\xff\r"])
def test_utf_8_and_binary_files_stay_as_they_are(saved):
    assert text_of("a", saved) == saved


@pytest.mark.parametrize(
    ("save", "words", "obstacle"),
    [
        (lambda text: text.encode("cp1252"), WORDS["cp1252"], None),
        (lambda text: text.replace("\n", "\r\n").encode("cp932"), WORDS["cp932"], None),
        (lambda text: text.encode("utf-16"), "Größe", "UTF-16"),
        (lambda text: f"\ufeff{text}".encode("utf-16-be"), "Größe", "UTF-16"),
        (lambda text: text.replace("\n", "\r").encode(), "Größe", "text whose lines end with CR alone"),
    ],
)
def test_every_operation_reads_the_text_and_a_rename_keeps_the_bytes(make_project, save, words, obstacle):
    project = make_project({**RATES, "bill.py": save(bill(words))}, git=True)
    api = project.api
    assert api.source("total").results[0].lines[1] == f"    return '{words}', fee()"
    assert [(hit.line, hit.col, hit.within) for hit in api.grep(words).results] == [(3, 13, "total")]
    callers = api.callers("fee")
    assert [(row.line, row.col) for row in callers.results] == [(3, 16 + len(words))]
    assert places(callers.mentions) == [("bill.py", 4)]
    assert api.changes().results == []

    answer = api.rename("fee", "charge")
    assert answer.notes == [f"bill.py is saved as {obstacle}, so only writing can apply its diff."] * bool(obstacle)
    api.rename("fee", "charge", write=True) if obstacle else applied(project, answer.diff)
    assert (project.root / "bill.py").read_bytes() == save(bill(words, "charge"))
    assert ("bill.py", "total", "modified") in [(row.path, row.name, row.change) for row in api.changes().results]


def test_a_rename_is_refused_if_the_encoding_lacks_the_new_name(make_project):
    project = make_project({**RATES, "bill.py": bill(WORDS["cp1252"]).encode("cp1252")})
    with pytest.raises(LodemapError, match=r"bill\.py is saved as cp1252"):
        project.api.rename("fee", "料金", write=True)
    project.api.rename("fee", "dépense", write=True)
    assert (project.root / "bill.py").read_bytes() == bill(WORDS["cp1252"], "dépense").encode("cp1252")


def notebook(name="fee", language="python", joined=False, **style):
    cells = [
        ("markdown", "# The fee"),
        ("code", f"%load_ext autoreload\nfrom rates import {name}\nif True:\n    !ls"),
        ("code", "%%bash\nfee (1"),
        ("code", f'def total():\n    return "é😀\\t", {name}()\n%time {name}()'),
    ]
    output = {"output_type": "stream", "name": "stdout", "text": ["fee printed\n"]}
    written = [
        {"cell_type": kind, "outputs": [output], "source": text if joined else text.splitlines(keepends=True)}
        for kind, text in cells
    ]
    return json.dumps({"cells": written, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4}, **style)


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_a_place_in_a_notebook_has_the_line_of_the_file_and_its_cell(make_project, ensure_ascii):
    saved = notebook(indent=1, ensure_ascii=ensure_ascii)
    project = make_project({**RATES, "n.ipynb": saved}, git=True)

    def line(text):
        return saved[: saved.index(text)].count("\n") + 1

    answer = project.api.callers("fee")
    assert places(answer.results) == [("n.ipynb", line("    return")), ("n.ipynb", line("%time"))]
    assert places(answer.mentions) == [("n.ipynb", line("# The fee")), ("n.ipynb", line("fee (1"))]
    assert answer.notes == [
        f"In n.ipynb, cell 1 has line {line('# The')}; cell 3 has line {line('fee (1')}; "
        f"cell 4 has lines {line('    return')}, {line('%time')}."
    ]
    assert project.api.files("n.ipynb").results[0][1:3] == ("python", "indexed")
    assert project.api.grep("printed").notes[-1] == "The outputs of notebooks were not searched."
    assert len(project.text("source", "n.ipynb").splitlines()) == 15

    project.write({"n.ipynb": saved.replace("fee printed", "something else")})
    assert project.api.changes().results == []
    project.write({"n.ipynb": saved})
    applied(project, project.api.rename("fee", "charge").diff)
    assert (project.root / "n.ipynb").read_text("utf-8") == notebook("charge", indent=1, ensure_ascii=ensure_ascii)


def test_a_notebook_whose_lines_end_with_cr_is_renamed(make_project):
    project = make_project({**RATES, "n.ipynb": notebook(indent=1).replace("\n", "\r").encode()})
    project.api.rename("fee", "charge", write=True)
    assert (project.root / "n.ipynb").read_bytes() == notebook("charge", indent=1).replace("\n", "\r").encode()


def test_a_notebook_saved_on_one_line_is_read_and_renamed_too(make_project):
    project = make_project({**RATES, "n.ipynb": notebook(joined=True)})
    assert places(project.api.callers("fee").results) == [("n.ipynb", 13), ("n.ipynb", 14)]
    assert "only writing can apply" in project.api.rename("fee", "charge").notes[0]
    project.api.rename("fee", "charge", write=True)
    assert (project.root / "n.ipynb").read_text() == notebook("charge", joined=True)


@pytest.mark.parametrize("saved", [notebook(language="R"), notebook()[:-9], '{"cells": [{"fee": 1}]}', '["fee"]'])
def test_a_notebook_that_is_not_read_still_has_mentions(make_project, saved):
    api = make_project({**RATES, "n.ipynb": saved}).api
    assert [row.reason for row in api.files(skipped=True).results] == ["not valid JSON, or not a notebook of Python"]
    answer = api.callers("fee")
    assert (answer.results, [(row.path, row.why) for row in answer.mentions]) == ([], [("n.ipynb", "unparsed file")])


@pytest.mark.parametrize(
    ("start", "language"),
    [
        (b"#!/usr/bin/python3.12 -u\n", "python"),
        (b"#!/usr/bin/env -S uv run --script\r\n", "python"),
        (b"#! /bin/sh", "bash"),
        (b"#!/usr/bin/env NODE_ENV=test node\n", "javascript"),
        (b"#!/usr/bin/env php\n<?php", "php"),
        (b"\xef\xbb\xbf<?php\n", "php"),
        (b"#!/usr/bin/make -f\n", None),
        (b"#!/usr/bin/env perl\n", None),
        (b"usr/bin/python\n", None),
    ],
)
def test_the_first_line_tells_a_script(start, language):
    found = language_in("run", start)
    assert (found and found.name) == language


def test_an_edit_makes_a_file_a_script_and_another_unmakes_it(make_project):
    project = make_project({"a.go": "package a\n", "bin/run": "notes\n", "bin/tool": b"\x7fELF" + bytes(99)})
    script = "#!/usr/bin/env python\nclass A:\n    def go(self): ...\nfor a in [A()]:\n    a.go()\n"
    for text, files in ((None, ["a.go"]), (script, ["a.go", "bin/run"]), ("notes\n", ["a.go"])):
        project.write({"bin/run": text} if text else {})
        assert [row.path for row in project.api.files().results] == files
        assert bool(project.session().snapshot.stubs("python")) == (text == script)


def test_a_removed_script_is_a_change(make_project):
    project = make_project({"a.py": "", "run": "#!/usr/bin/python\ndef main(): ...\n"}, git=True)
    (project.root / "run").unlink()
    assert ("run", "main") in [(row.path, row.name) for row in project.api.changes().results]


def test_a_qt_translation_is_not_typescript(make_project):
    project = make_project({"main.cpp": "int main() {}\n", "de.ts": '<?xml version="1.0"?>\n<TS></TS>\n'})
    assert [row.path for row in project.api.files().results] == ["main.cpp"]
    assert project.api.map().languages == {"cpp": 1}


def test_the_setting_gives_files_a_language_and_takes_it_away(make_project, monkeypatch):
    project = make_project({**RATES, "tool.in": bill("x"), "old/a.py": "fee\n"})

    def sources():
        return [row.path for row in project.api.files().results]

    assert sources() == ["old/a.py", "rates.py"]
    monkeypatch.setenv("LODEMAP_LANGUAGES", "*.in=ruby, *.in=python, old/=none")
    assert sources() == ["rates.py", "tool.in"]
    answer = project.api.callers("fee")
    assert places(answer.results) == [("tool.in", 3)]
    assert [(row.path, row.why) for row in answer.mentions] == [("old/a.py", "unparsed file"), ("tool.in", "comment")]
    monkeypatch.delenv("LODEMAP_LANGUAGES")
    assert sources() == ["old/a.py", "rates.py"]
    for wrong, cause in (("*.in", "must be a list"), ("*.in=cobol", "no language 'cobol'")):
        monkeypatch.setenv("LODEMAP_LANGUAGES", wrong)
        with pytest.raises(UsageError, match=cause):
            sources()


def test_code_that_says_it_is_generated_has_that_role(make_project):
    code = "class %s { private void Idle() {} }\n"
    project = make_project({"A.cs": "// <auto-generated />\n" + code % "A", "B.cs": code % "B"})
    assert project.api.query("SELECT role FROM files").results == [{"role": "generated"}, {"role": "source"}]
    assert {row.path for row in project.api.unused().results} == {"B.cs"}


def test_an_answer_names_the_sorts_of_file_that_it_did_not_search(make_project):
    project = make_project({**RATES, "uv.lock": "fee", "a.svg": "fee"})
    assert project.text("callers", "fee").splitlines()[-1] == "Not searched: lock, SVG files."


def test_grep_finds_an_accent_however_it_is_composed(make_project):
    project = make_project({"a.txt": "cr\u00e8me\n", "b.txt": "cre\u0300me\n", "c.txt": "creme\n"})
    for pattern in ("cr\u00e8me", "cre\u0300me"):
        assert [hit.path for hit in project.api.grep(pattern).results] == ["a.txt", "b.txt"]
