from unicodedata import normalize

import pytest

from lodemap.errors import LodemapError, UsageError
from lodemap.files.git import split_paths

SHOP = """
    --- shop/text.py
    import re

    def slug(text):
        return re.sub(" ", "-", text)

    def shout(text):
        return text.upper() + "!"

    class Tag:
        def __str__(self):
            return "tag"

        def size(self):
            return 3
    --- shop/urls.py
    from shop.text import slug

    def url(title):
        return "/" + slug(title)
    --- tests/conftest.py
    import pytest
    from shop.urls import url

    @pytest.fixture
    def home():
        return url("home")
    --- tests/test_urls.py
    from shop.urls import url
    def test_url():
        assert url("a b")
    --- tests/test_home.py
    def test_home(home):
        assert home
    --- tests/test_shout.py
    from shop.text import shout
    def test_shout():
        assert shout("a")
    --- tests/test_tag.py
    from shop.text import Tag
    def test_tag():
        assert f"{Tag()}"
"""


def edit(project, path, old, new):
    text = (project.root / path).read_text()
    assert old in text
    project.write({path: text.replace(old, new)})


def rows(answer):
    return [(row.change, row.moniker, row.was) for row in answer.results]


def test_a_change_that_reaches_much_of_a_large_project_lists_the_other_tests_last(make_project, monkeypatch):
    monkeypatch.setattr("lodemap.graph.selection.MOST_FILES_WALKED_WHOLE", 3)
    project = make_project(SHOP + "    --- shop/spare.py\n    def spare(): return 1\n", git=True)
    edit(project, "shop/text.py", 'text.upper() + "!"', "text.upper()")
    edit(project, "shop/spare.py", "return 1", "return 2")
    answer = project.api.changes()
    assert answer.tests == ["tests/test_shout.py", "tests/test_home.py", "tests/test_tag.py", "tests/test_urls.py"]
    assert "The last 3 test files are all the others, and may not run it." in answer.notes[0]
    assert [row.name for row in answer.results if row.is_untested] == ["spare"]


def test_tests_are_chosen_by_symbol_and_through_fixtures(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", 're.sub(" ", "-", text)', "textwrap.fill(re.escape(text))")
    edit(project, "shop/text.py", "import re\n", "import re\nimport textwrap\n")
    assert project.text("changes").splitlines() == [
        "1 change",
        "shop/text.py",
        "  4 modified function slug",
        "3 dependents",
        "shop/urls.py",
        "  4 url calls slug",
        "tests/conftest.py",
        "  6 home calls url [2 steps away]",
        "tests/test_urls.py",
        "  3 test_url calls url [2 steps away]",
        "2 test files to run",
        "  tests/test_urls.py: test_url -> url -> slug",
        "  tests/test_home.py: test_home -> home -> url -> slug",
        "  $ pytest tests/test_urls.py tests/test_home.py",
        "Nothing else refers to `slug`.",
    ]
    assert project.text("changes", "--tests") == "tests/test_urls.py\ntests/test_home.py\n"


def test_a_method_that_the_language_calls_picks_the_tests_of_its_class(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", '"tag"', '"label"')
    assert project.api.changes().tests == ["tests/test_tag.py"]
    project.commit()
    edit(project, "shop/text.py", '    def __str__(self):\n        return "label"\n', "")
    assert project.api.changes().tests == ["tests/test_tag.py"]


def test_a_method_picks_the_tests_of_its_class_only_if_it_has_no_known_caller(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", "return 3", "return 4")
    assert project.api.changes().tests == ["tests/test_tag.py"]
    project.write({"tests/test_size.py": "from shop.text import Tag\ndef test_size():\n    Tag().size()\n"})
    assert project.api.changes().tests == ["tests/test_size.py"]


def test_code_at_the_top_of_a_file_picks_the_tests_that_load_it(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", "import re\n", "import re\nre.purge()\n")
    answer = project.api.changes()
    assert rows(answer) == [("modified", "shop/text.py", "")]
    assert answer.tests_total == 4


def test_what_runs_while_a_conftest_loads_picks_every_test_under_it(make_project):
    project = make_project(SHOP, git=True)
    project.write({"tests/base.py": "from shop.text import shout\nclass Names:\n    first = shout('a')\n"})
    edit(project, "tests/conftest.py", "import pytest", "import pytest\nimport tests.base")
    project.commit()
    edit(project, "shop/text.py", '"!"', '"?"')
    assert project.api.changes().tests_total == 4


def test_a_constructor_picks_the_tests_that_pass_its_class_on(make_project):
    project = make_project({"a.py": "class A:\n    def __init__(self): ...\n"}, git=True)
    project.write({"test_a.py": "from a import A\ndef test_a(make):\n    make(A)\n"})
    project.write({"test_b.py": "from a import A\ndef test_b(a: A): ...\n"})
    project.commit()
    edit(project, "a.py", "...", "print()")
    assert project.api.changes().tests == ["test_a.py"]


def test_line_endings_blank_lines_and_comments_between_definitions_are_no_change(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", "    def size", "\n    # Three letters.\n    def size")
    edit(project, "shop/text.py", "\n", "\r\n")
    assert project.api.changes().notes == ["No symbol differs from HEAD."]


def test_deleted_and_renamed_symbols_keep_the_dependents_that_they_had(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", "def shout", "def yell")
    (project.root / "shop/urls.py").unlink()
    answer = project.api.changes(depth=1)
    assert rows(answer) == [
        ("deleted", "shop/urls.py#url", ""),
        ("renamed", "shop/text.py#yell", "shop/text.py#shout"),
        ("deleted", "shop/urls.py", ""),
    ]
    assert {(row.name, row.on) for row in answer.dependents if row.name} == {
        ("home", "url"),
        ("test_shout", "shout"),
        ("test_url", "url"),
    }
    assert "tests/test_shout.py" in answer.tests


def test_a_ref_is_compared_from_where_the_branches_parted(make_project):
    project = make_project(SHOP, git=True)
    project.git("branch", "feature")
    edit(project, "shop/text.py", "return 3", "return 4")
    project.commit()
    project.git("switch", "-q", "feature")
    project.git("mv", "tests/test_tag.py", "tests/test_tags.py")
    project.commit()
    project.write({"shop/new é.py": "def fresh(): ...\n", "page.css": "<p>"})
    answer = project.api.changes("main")
    assert rows(answer) == [
        ("added", "shop/new é.py", ""),
        ("added", "shop/new é.py#fresh", ""),
        ("renamed", "tests/test_tags.py", "tests/test_tag.py"),
        ("added", "page.css", ""),
    ]
    assert answer.notes == ["Not analysed, so tests that need them may not be listed: page.css"]


def test_a_project_may_be_a_folder_of_its_repository(make_project):
    repository = make_project({"app/a.py": "def f(): ...\n", "b.py": "def g(): ...\n"}, git=True)
    repository.write({"app/a.py": "def f(): return 1\n", "b.py": "def g(): return 1\n"})
    assert rows(make_project(name="project/app").api.changes()) == [("modified", "a.py#f", "")]


def test_a_bad_ref_or_no_repository_is_explained(make_project):
    with pytest.raises(UsageError, match="can't start with '-'"):
        make_project(SHOP, git=True).api.changes("--output=x")
    with pytest.raises(LodemapError, match="needs a git repository"):
        make_project(SHOP, name="plain").api.changes()
    make_project({".gitignore": "out/\n", "out/a.py": ""}, git=True, name="outer")
    with pytest.raises(LodemapError, match="ignores it"):
        make_project(name="outer/out").api.changes()


def test_a_stored_answer_is_not_given_for_another_commit_or_depth(make_project):
    project = make_project(SHOP, git=True)
    edit(project, "shop/text.py", '"!"', '"?"')
    project.commit()
    edit(project, "shop/text.py", '"-"', '"_"')
    assert [row.name for row in project.api.changes().results] == ["slug"]
    assert [row.name for row in project.api.changes("HEAD~1").results] == ["slug", "shout"]
    assert [row.name for row in project.api.changes(depth=1).dependents] == ["url"]
    assert [row.name for row in project.api.changes().dependents] == ["url", "home", "test_url"]


def test_a_file_that_git_spells_otherwise_than_the_disk_is_the_same_file(make_project, monkeypatch):
    def as_on_a_mac(output):
        return split_paths(normalize("NFC", output.decode()).encode())

    project = make_project({"caf\xe9.py": "def order(): ...\ndef pay(): ...\n"}, git=True)
    (project.root / "caf\xe9.py").unlink()
    project.write({"cafe\u0301.py": "def order(): ...\ndef pay(): 1\n", "the\u0301.py": "def brew(): ...\n"})
    monkeypatch.setattr("lodemap.files.root.FOLDS_NAMES", True)
    monkeypatch.setattr("lodemap.graph.history.split_paths", as_on_a_mac)
    assert project.text("changes").splitlines()[1:6] == [
        "cafe\u0301.py",
        "  2 modified function pay",
        "the\u0301.py",
        "  1 added file",
        "  1 added function brew",
    ]
