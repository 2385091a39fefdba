"""A user's pattern can't take the machine. Slow regexes and SQL are in tests/navigation."""

import pytest

from lodemap.errors import UsageError


@pytest.mark.parametrize("pattern", ["a{99999999}", "((a{1000}){1000}){1000}", "(?:[)]{2000},){2000,}"])
def test_a_regex_that_would_fill_the_memory_is_refused(make_project, pattern):
    api = make_project({"a.py": "a = 1\n"}).api
    with pytest.raises(UsageError, match="more than 200,000 characters"):
        api.grep(pattern, regex=True)
    with pytest.raises(UsageError, match="more than 200,000 characters"):
        api.match(f'((identifier) @name (#match? @name "{pattern}"))')


def test_counts_side_by_side_and_upper_bounds_are_harmless(make_project):
    api = make_project({"a.txt": "a" * 4000 + "{99999999}"}).api
    assert api.grep("a{1000}" * 4 + "b{0,99999999}", regex=True).total == 1
    assert api.grep("a{99999999}").total == 1


def test_a_tree_sitter_query_with_endless_combinations_is_stopped(make_project):
    api = make_project({"a.py": "x = [" + "a, " * 3000 + "]\n"}).api
    (note,) = api.match("(list (_) @a (_) @b (_) @c (_) @d)", timeout=0.3).notes
    assert note.startswith("Incomplete: stopped after 0.3 s in a.py")
