import pytest
from support import needs_symlinks

from lodemap.errors import LodemapError, UsageError

FILES = {
    "a.py": "LIMIT = 1\r\n\r\nclass Café:\r\n    def run(self):\r\n        é = eval('limit')  # limit\r\n",
    "b.js": "eval('x');\n",
    "notes.txt": "no limit",
    "image.bin": b"\0limit",
}


def test_grep_groups_hits_under_their_definitions(make_project):
    assert make_project(FILES).text("grep", "limit", "-i").splitlines() == [
        "a.py",
        "  LIMIT",
        "    1: LIMIT = 1",
        "  Café.run",
        "    5: é = eval('limit')  # limit",
        "notes.txt",
        "  1: no limit",
    ]


def test_grep_counts_columns_in_characters_and_ends_lines_before_a_carriage_return(make_project):
    answer = make_project(FILES).api.grep(r"eval\('\w+'\).*limit$", regex=True)
    assert [(hit.path, hit.line, hit.col) for hit in answer.results] == [("a.py", 5, 13)]


def test_grep_reads_a_pattern_as_text_unless_told(make_project):
    project = make_project(FILES)
    assert project.api.grep("eval(", limit=1).total == 2
    assert project.api.grep("ru", word=True).total == 0
    assert project.api.grep("run|eval").notes == ["No match in 4 files. The pattern was read as plain text."]
    with pytest.raises(UsageError, match="position 5"):
        project.api.grep("eval(", regex=True)


def test_a_runaway_regex_is_stopped(make_project):
    project = make_project({"a.py": "a" * 60 + "b = 1\n"})
    by_grep = project.api.grep("(a|aa)+$", regex=True, timeout=0.05)
    by_match = project.api.match('((identifier) @x (#match? @x "(a|aa)+$"))', timeout=0.05)
    assert [note[:40] for note in by_grep.notes + by_match.notes] == ["Incomplete: stopped after 0.05 s in a.py"] * 2


def test_match_asks_every_language_that_accepts_the_query(make_project):
    project = make_project(FILES)
    hits = project.api.match('((identifier) @name (#match? @name "^ev"))').results
    assert [tuple(hit) for hit in hits] == [
        ("a.py", 5, 13, "Café.run", "eval", "name", ()),
        ("b.js", 1, 1, "", "eval", "name", ()),
    ]
    hits = project.api.match('(call function: (_) @_f arguments: (_) @args (#not-match? @_f "^x"))').results
    assert [hit.text for hit in hits] == ["('limit')"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("(call\n  funct: (identifier) @f)", "Invalid field name at line 2, column 3: funct (python)"),
        ("(call) @c (", "a bracket is not closed"),
        ("(call)", "captures nothing"),
        ('(call) @c (#eq? @c "x")', "inside the brackets of the pattern"),
        ('((call) @c (#matches? @c "x"))', "Unknown predicate #matches?"),
        ('((call) @c (#match? @c "("))', "not a valid regular expression"),
    ],
)
def test_a_bad_query_gets_its_position_and_cause(make_project, query, cause):
    with pytest.raises(UsageError) as raised:
        make_project(FILES).api.match(query, language="python")
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('((identifier) @x (#any-of? @x "one" "two"))', ["one", "two"]),
        ('((identifier) @x (#eq? @x "one")) ((integer) @y (#match? @y "^3$"))', ["one", "3"]),
        ('((identifier) @x (#match? @x "one|two"))', ["one", "two"]),
        ('((identifier) @x ; (#eq? @x "one")\n (#not-eq? @x "one"))', ["two"]),
        ('(assignment right: [(identifier) @_x (integer) @y] (#eq? @_x "absent"))', ["1", "3"]),
        ('(assignment type: (type)? @_x right: (_) @y (#eq? @_x "absent"))', ["1", "3"]),
    ],
)
def test_match_passes_over_only_files_that_cannot_match(make_project, query, found):
    api = make_project({"a.py": "one = 1\n", "b.py": "two = 3\n"}).api
    assert [hit.text for hit in api.match(query).results] == found


def test_match_keeps_reading_order_across_batches_and_languages(make_project):
    files = {f"m{number:03}.{'py' if number % 3 else 'js'}": "eval(1)\n" for number in range(100)}
    answer = make_project({**files, "a_test.py": "eval(1)\n"}).api.match("(identifier) @name", limit=70)
    assert ([hit.path for hit in answer.results], answer.total) == (list(files)[:70], 101)


def test_a_query_that_crashes_tree_sitter_is_an_error(make_project):
    api = make_project(FILES).api
    with pytest.raises(LodemapError, match="tree-sitter crashed"):
        api.match("(" * 300_000 + "identifier" + ")" * 300_000 + " @name")
    assert api.match("(integer) @number", language="python").total == 1


def test_without_syncing_a_changed_file_gives_no_hits(make_project):
    project = make_project({"a.py": "old = 1\n", "b.py": "old = 2\n"})
    project.api.index()
    project.write({"a.py": "\n\nold = 3\n"})
    for question in (("grep", "old"), ("match", "(integer) @number")):
        assert [row["path"] for row in project.json(*question, "--no-sync")["results"]] == ["b.py"]


@needs_symlinks
def test_without_syncing_a_folder_that_became_a_symlink_is_not_read(make_project, tmp_path):
    project = make_project({"docs/a.txt": "", "docs/b.txt": ""})
    project.api.index()
    (project.root / "docs").rename(outside := tmp_path / "outside")
    (project.root / "docs").symlink_to(outside)
    for file in outside.iterdir():
        file.write_text("secret")
    assert project.json("grep", "secret", "--no-sync")["total"] == 0
