import base64
import json
import random
import re
import zlib
from pathlib import Path

import pytest

from lodemap.errors import LodemapError

APP = """
    --- web/views.py
    from db.rows import load
    def show():
        load()
    --- db/rows.py
    def load(): ...
    --- tests/test_secret.py
    KEY = "only in tests"
"""


def data_in(path):
    packed = re.search(r'<script id="data" type="text/plain">([\w+/=]*)</script>', Path(path).read_text("utf-8"))
    return json.loads(zlib.decompress(base64.b64decode(packed[1])))


def test_the_page_is_written_outside_the_project_and_holds_only_production_code(make_project, lodemap_home):
    picture = make_project(APP).api.view()
    assert Path(picture.output).is_relative_to(lodemap_home)
    data = data_in(picture.output)
    assert [path for path, _ in data["files"]] == ["db/rows.py", "web/views.py"]
    assert [symbol[:2] for symbol in data["symbols"]] == [[0, ""], [0, "load"], [1, ""], [1, "show"]]
    assert [link for link in data["links"] if link[-1]] == [[3, 1, 3, 4, 4, 1]]
    assert [(module["label"], module["layer"]) for module in data["root"]["modules"]] == [("db", 2), ("web", 1)]


def test_only_an_earlier_page_is_replaced(make_project, tmp_path):
    project = make_project(APP)
    project.api.view(output=str(tmp_path / "map.html"))
    project.api.view("db", output=str(tmp_path / "map.html"))
    assert len(data_in(tmp_path / "map.html")["files"]) == 1
    with pytest.raises(LodemapError, match="is not a page that `view` made"):
        project.api.view(output=str(project.root / "db/rows.py"))
    assert (project.root / "db/rows.py").read_text() == "def load(): ...\n"


def test_a_page_leaves_out_source_and_then_symbols_when_there_is_too_much(make_project, monkeypatch):
    files = {"a.py": "from b import load\ndef run():\n    load()\n", "b.py": "def load(): ...\n"}
    monkeypatch.setattr("lodemap.operations.orient.view.MAX_SOURCE_CHARACTERS", 20)
    picture = make_project(files).api.view()
    data = data_in(Path(picture.output))
    assert picture.notes == ["Source is left out at this size. `view FOLDER` has everything for one folder."]
    assert (data["files"], data["note"]) == ([["a.py", None], ["b.py", None]], picture.notes[0])
    assert [symbol[1] for symbol in data["symbols"]] == ["", "run", "", "load"]
    monkeypatch.setattr("lodemap.operations.orient.view.MAX_SYMBOLS", 3)
    data = data_in(Path(make_project(files, name="other").api.view().output))
    assert ([symbol[1] for symbol in data["symbols"]], data["links"]) == (["", ""], [[0, 1, 3, 0, 0, 0]])


def test_a_symbol_starts_at_the_comment_above_it(make_project):
    source = "class A {\n  int x;\n  /**\n   * Runs.\n   */\n  @Override\n  void run() {}\n"
    source += "  // Stops.\n  void stop() {}\n}\n"
    symbols = data_in(make_project({"A.java": source}).api.view().output)["symbols"]
    assert {each[2]: each[5] for each in symbols} == {"": 1, "A": 1, "A.x": 2, "A.run": 3, "A.stop": 8}


@pytest.mark.parametrize("seed", range(3))
def test_no_picture_is_crowded_and_each_file_is_in_one(make_project, seed):
    chance, count = random.Random(seed), (25, 90, 400)[seed]
    files = {
        f"m{number}.py": "".join(f"import m{chance.randrange(count)}\n" for _ in range(chance.randrange(3)))
        for number in range(count)
    }
    pending, drawn, paths = [data_in(make_project(files).api.view().output)["root"]], [], []
    for module in pending:
        if "file" in module:
            drawn.append(module["file"])
        else:
            assert 2 <= len(module["modules"]) <= 24
            pending += module["modules"]
            paths.append(module["path"])
    assert (sorted(drawn), len(set(paths))) == (list(range(count)), len(paths))


def test_the_option_for_changes_needs_no_commit(make_project):
    project = make_project(APP, git=True)
    project.write({"db/rows.py": "def load(table): ...\n"})
    assert data_in(project.cli("view").splitlines()[0])["changes"] is None
    review = data_in(project.cli("view", "--changes").splitlines()[0])["changes"]
    assert [(row["path"], row["line"]) for row in review["broken"]] == [("web/views.py", 3)]
