import re
from pathlib import Path

import pytest

from lodemap.errors import LodemapError, UsageError

CHAIN = {"a.py": "def top(): middle()\ndef middle(): slugify()\ndef slugify(): ...\n", "tests/test_a.py": "import a\n"}
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "


def test_the_documented_queries_run(make_project):
    page = (Path(__file__).parents[2] / "docs/navigation.md").read_text("utf-8")
    project = make_project(CHAIN)
    answers = [project.api.query(sql).results for sql in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)]
    assert [[tuple(row.values()) for row in rows] for rows in answers] == [
        [("middle", "a.py", 1), ("slugify", "a.py", 1)],
        [("middle", "a.py", 1), ("top", "a.py", 2)],
        [("tests/test_a.py", "a.py")],
    ]


def test_rows_are_tab_separated_and_follow_edits(make_project):
    project = make_project(CHAIN)
    sql = "SELECT role, count(*), NULL AS role, 'a' || char(9) AS text FROM FILES GROUP BY 1"
    assert project.text("query", sql) == "role\tcount(*)\trole:2\ttext\nsource\t1\t\ta\\t\ntest\t1\t\ta\\t\n"
    project.write({"b.py": ""})
    assert project.api.query("SELECT count(*) AS n FROM files").results == [{"n": 3}]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM files",
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "VACUUM INTO (SELECT '{file}')",
        "PRAGMA database_list",
        "SELECT * FROM pragma_database_list",
        "CREATE TEMP TABLE t AS SELECT 1",
        "SELECT 1; DELETE FROM files",
        "",
    ],
)
def test_a_query_can_only_read_the_tables(make_project, tmp_path, sql):
    with pytest.raises(LodemapError):
        make_project(CHAIN).api.query(sql.format(file=tmp_path / "made.db"))
    assert not (tmp_path / "made.db").exists()


def test_a_bad_query_is_told_the_schema(make_project):
    with pytest.raises(UsageError, match=r"no such column: size\. The tables are files\(path, language, role\)"):
        make_project(CHAIN).api.query("SELECT size FROM files")


def test_rows_time_and_values_are_capped(make_project):
    api = make_project(CHAIN).api
    answer = api.query(ENDLESS + "SELECT i FROM n", limit=2)
    assert (answer.results, answer.total) == ([{"i": 1}, {"i": 2}], 10_000)
    with pytest.raises(LodemapError, match=r"stopped after 0\.05 s"):
        api.query(ENDLESS + "SELECT count(*) FROM n", timeout=0.05)
    with pytest.raises(LodemapError, match="too big"):
        api.query("SELECT zeroblob(1000000000)")


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:5000], lambda data: data[:4096].ljust(len(data))]
)
def test_a_damaged_table_is_made_again(make_project, damage):
    project = make_project(CHAIN)
    sql = "SELECT line FROM links WHERE role = 'call'"
    assert project.api.query(sql).results == [{"line": 1}, {"line": 2}]
    (table,) = Path(project.session().index.folder, "tables").glob("links-" + "?" * 32)
    table.write_bytes(damage(table.read_bytes()))
    assert project.api.query(sql).results == [{"line": 1}, {"line": 2}]
