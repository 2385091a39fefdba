import json

import pytest
from mcp_support import answer, embedded, in_event_loop, refusal
from support import Project

import lodemap
from lodemap.errors import LodemapError, UsageError


@pytest.fixture
def folder(make_project, tmp_path):
    make_project({"app.py": "def start(): ...\ndef serve():\n    start()\n"}, git=True, name="api")
    make_project({"web/page.py": "def start(): ...\nstart()\nstart()\n"}, git=True, name="acme/web")
    workspace = Project(tmp_path)
    yield workspace
    workspace.close()


def indexed(folder):
    return [name for name, repo in folder.api.repositories().items() if repo._workspace.session(name).index.exists()]


def test_answers_are_labelled_by_repository(folder):
    assert folder.text("def", "start") == "[acme/web/]\nweb/page.py:1 def start()\n[api/]\napp.py:1 def start()\n"
    found = json.loads(folder.text("callers", "start", "--json"))
    assert [(row["repo"], row["path"], row["line"]) for row in found["results"]] == [
        ("acme/web", "web/page.py", 2),
        ("acme/web", "web/page.py", 3),
        ("api", "app.py", 3),
    ]
    assert found["total"] == 3
    assert [row["repo"] for row in json.loads(folder.text("status", "--json"))["results"]] == ["acme/web", "api"]


def test_a_repository_without_the_symbol_is_a_note_and_none_with_it_is_an_error(folder):
    *lines, note = folder.text("def", "serve").splitlines()
    assert lines == ["[api/]", "app.py:2 def serve()"]
    assert note.startswith("acme/web: No definition matches 'serve'")
    with pytest.raises(LodemapError, match=r"^acme/web, api: No definition matches 'zzz'"):
        folder.text("def", "zzz")


def test_repo_narrows_and_only_that_repository_is_indexed(folder):
    assert folder.text("--repo", "web", "def", "start") == "web/page.py:1 def start()\n"
    assert indexed(folder) == ["acme/web"]
    for wrong in ("nope", "..", "acme"):
        with pytest.raises(UsageError, match="Choose from: acme/web, api"):
            folder.text("def", "start", "--repo", wrong)


def test_a_path_from_the_workspace_picks_its_repository(folder):
    assert folder.text("def", "api/app.py:1") == "[api/]\napp.py:1 def start()\n"
    assert folder.text("outline", "api/app.py") == "[api/]\n" + folder.text("outline", "app.py", "--repo", "api")
    assert "app.py" in folder.text("index-file", folder.root / "api" / "app.py")
    assert folder.text("grep", "start", "--path", "api").startswith("[api/]\n")
    assert indexed(folder) == ["api"]


def test_a_package_named_like_its_repository_keeps_its_name(folder, make_project):
    make_project({"tool/main.py": "def run(): ...\n"}, git=True, name="tool")
    for symbol in ("tool/main.py#run", "tool/tool/main.py#run"):
        assert folder.text("def", symbol) == "[tool/]\ntool/main.py:1 def run()\n"


def test_a_memory_belongs_to_one_repository(folder):
    with pytest.raises(UsageError, match="Set repo to one of: acme/web, api"):
        folder.text("remember", "Ports are fixed.")
    folder.text("remember", "Ports are fixed.", "--repo", "api")
    found = json.loads(folder.text("recall", "--json"))["results"]
    assert [(row["repo"], row["text"]) for row in found] == [("api", "Ports are fixed.")]


def test_repositories_share_a_budget(folder):
    for name in ("api", "acme/web"):
        folder.write({f"{name}/big.py": "def big():\n" + "    value = 'some long line of text'\n" * 200})
    assert len(folder.text("explore", "big", "--budget", "1000", "--repo", "api")) > 600
    assert len(folder.text("explore", "big", "--budget", "1000")) <= 1000


def test_source_outside_the_repositories_is_not_lost(folder):
    folder.write({"scripts/deploy.py": "def start(): ...\n"})
    assert folder.text("def", "start").endswith("[./]\nscripts/deploy.py:1 def start()\n")


def test_a_project_with_a_checkout_in_it_is_no_workspace(make_project):
    outer = make_project({"main.py": "def start(): ...\n"})
    make_project({"lib.py": "def start(): ...\n"}, git=True, name="project/vendored")
    assert outer.text("def", "start") == "main.py:1 def start()\n"


def test_python_asks_one_repository_or_each(folder):
    with pytest.raises(UsageError, match="several repositories"):
        folder.api.callers("start")
    assert folder.api.each(lambda repo: repo.callers("start").total) == {"acme/web": 2, "api": 1}
    assert folder.api.each(lambda repo: repo.callers("serve").total) == {"api": 0}
    with lodemap.open(folder.root, repo="web") as web:
        assert (web.root, web.callers("start").total) == (str(folder.root / "acme" / "web"), 2)


@in_event_loop
async def test_a_server_finds_a_repository_that_is_cloned_later(folder, make_project):
    async with embedded(folder.root) as client:
        assert await answer(client, "source", operation="def", symbol="start", repo="api") == "app.py:1 def start()"
        assert indexed(folder) == ["api"]
        assert "Set repo" in await refusal(client, "memory", operation="remember", text="x")
        make_project({"new.py": "def fresh(): ...\n"}, git=True, name="later")
        assert (await answer(client, "source", operation="def", symbol="fresh")).startswith("[later/]\nnew.py:1")
