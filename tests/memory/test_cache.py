from pathlib import Path

import pytest
from support import SYMLINKS, needs_symlinks

from lodemap.errors import LodemapError
from lodemap.memory.folders import counts


def hit(project, question):
    return [entry.answer for entry in project.api.cache_get(question).results]


def test_only_the_same_question_is_a_hit(make_project):
    project = make_project()
    project.api.cache_put("How do I convert JSON to YAML?", "to_yaml")
    project.api.cache_put("Where is the C++ parser?", "cpp")
    assert hit(project, "  how do i  convert json to yaml") == ["to_yaml"]
    assert hit(project, "Where is the C# parser?") == []
    assert project.cli("cache", "get", "How do I convert YAML to JSON?") == (
        "No answer is cached for this question.\n"
        "Similar questions, which may mean something else:\n"
        "Q: How do I convert JSON to YAML?\n"
        "  to_yaml\n"
    )


def test_a_new_answer_replaces_the_old(make_project):
    project = make_project()
    project.api.cache_put("Why?", "one")
    project.api.cache_put("why", "two")
    assert (hit(project, "Why?"), counts(str(project.root))) == (["two"], (0, 1))


def test_an_answer_holds_while_what_it_cites_is_unchanged(make_project):
    project = make_project({"a.py": "x = 1\n", "b.py": "y = 1\n", "docs/c.md": "c\n"})
    entry = project.api.cache_put("what is x set to", "It is 1; see `docs/c.md:1`, e.g. twice.", cites=["./a.py:1-2"])
    assert entry.cites == ["a.py", "docs/c.md"]
    project.write({"b.py": "y = 2\n"})
    assert hit(project, "what is x set to") == [entry.answer]

    project.write({"a.py": "x = 2\n"})
    assert project.api.cache_get("what is x set to") == ([], 0, [], ["The cached answer has expired: a.py changed."])
    assert project.api.cache_get("where is x set").suggestions == []

    project.write({"a.py": "x = 1\n"})
    assert project.api.cache_get("where is x set").suggestions == [entry]
    (project.root / "docs/c.md").unlink()
    assert hit(project, "what is x set to") == []


@pytest.mark.parametrize(
    ("cited", "message"),
    [
        ("missing.py", "no such file"),
        ("../secret", "outside the project"),
        pytest.param("link", "symlinks", marks=needs_symlinks),
        ("docs", "a folder"),
    ],
)
def test_only_the_projects_files_can_be_cited(make_project, tmp_path, cited, message):
    project = make_project({"docs/c.md": ""})
    (tmp_path / "secret").write_text("secret")
    if SYMLINKS:
        (project.root / "link").symlink_to(tmp_path / "secret")
    with pytest.raises(LodemapError, match=message):
        project.api.cache_put("question", "answer", cites=[cited])


def test_a_full_or_native_path_in_an_answer_cites_its_file(make_project):
    project = make_project({"src/a.py": "", "src/b.py": ""}, name="my app (old)")
    answer = f"See {project.root / 'src' / 'a.py'}:3 and {Path('src', 'b.py')}."
    assert project.api.cache_put("where is it", answer).cites == ["src/a.py", "src/b.py"]
