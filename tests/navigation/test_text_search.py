import pytest

from lodemap.errors import UsageError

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
        ('((call) @c (#matches? @c "x"))', "Unknown predicate #matches?"),
        ('((call) @c (#match? @c "("))', "not a valid regular expression"),
    ],
)
def test_a_bad_query_gets_its_position_and_cause(make_project, query, cause):
    with pytest.raises(UsageError) as raised:
        make_project(FILES).api.match(query, language="python")
    assert cause in str(raised.value)
