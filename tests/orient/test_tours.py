import pytest

APP = '''
    --- pyproject.toml
    [project]
    name = "shop"
    scripts = { shop = "shop.main:main" }
    [tool.pytest.ini_options]
    --- Makefile
    # Tasks
    build: assets
    \tpython -m build
    --- .github/workflows/ci.yml
    on: [push, pull_request]
    jobs:
      unit:
        steps:
          - uses: actions/checkout@v4
          - run: pytest
    --- shop/main.py
    from shop.auth.login import sign_in
    def main():
        sign_in("me")
    --- shop/auth/__init__.py
    """Who may come in."""
    --- shop/auth/login.py
    from shop.auth.backends import Backend
    from shop.text import shout
    def sign_in(name, backend: Backend = None):
        """Let a user in. Not twice."""
        shout(name)
        return backend.accepts(name)
    --- shop/auth/backends.py
    from shop.auth.secrets import hash_password
    class Backend:
        def accepts(self, name): ...
    class Stored(Backend):
        def accepts(self, name):
            return hash_password(name)
    --- shop/auth/secrets.py
    def hash_password(word):
        return word
    --- shop/empty.py
    --- shop/text.py
    def shout(word): ...
    def author_of(book): ...
    --- tests/helpers.py
    def make_user(): ...
    --- tests/conftest.py
    --- tests/test_login.py
    from helpers import make_user
    from shop.auth.login import sign_in
    def test_signs_in():
        sign_in(make_user())
    --- tests/test_other.py
    from helpers import make_user
    def test_other():
        make_user()
'''


@pytest.fixture
def project(make_project):
    return make_project(APP)


def stops(project, topic, **options):
    return [f"{stop.name}: {stop.why}" for stop in project.api.tour(topic, **options).results]


def test_only_topics_that_the_project_has_are_listed(project):
    assert project.text("tour").splitlines()[1:] == [
        "  start: from shop/main.py",
        "  testing: test files: 4 in tests/",
        "  ci: .github/workflows/ci.yml",
        "  build: pyproject.toml, Makefile",
        "  auth: around shop/auth/",
        "  main.py: shop/main.py",
        "  text.py: shop/text.py",
    ]


def test_every_listed_topic_has_a_tour(project):
    assert [topic.name for topic in project.api.tour().topics if not project.api.tour(topic.name).results] == []


def test_a_tour_follows_calls_and_overrides_within_its_topic(project):
    assert project.text("tour", "auth", "--limit", 4).splitlines() == [
        "1. sign_in shop/auth/login.py:3 - start here: another file uses it",
        "   def sign_in(name, backend: Backend = None)",
        "   Let a user in.",
        "2. Backend.accepts shop/auth/backends.py:3 - called by sign_in at line 6",
        "   def accepts(self, name)",
        "3. Stored.accepts shop/auth/backends.py:5 - runs in place of Backend.accepts, which it overrides",
        "   def accepts(self, name)",
        "4. hash_password shop/auth/secrets.py:1 - called by Stored.accepts at line 6",
        "   def hash_password(word)",
    ]


def test_an_unproven_call_is_said_to_be_one(project):
    project.write(
        {"shop/auth/login.py": "def sign_in(name, backend):\n    print()\n    return backend.accepts(name)\n"}
    )
    hedged = [stop for stop in stops(project, "auth") if "called by sign_in" in stop]
    assert hedged == ["Backend.accepts: probably called by sign_in at line 3 (the receiver's type is not declared)"]


def test_any_words_make_a_topic(project):
    assert stops(project, "how are passwords hashed?") == ["hash_password: start here: another file uses it"]


def test_a_folder_makes_a_topic(project):
    assert {stop.path for stop in project.api.tour("shop/auth").results} == {
        "shop/auth/login.py",
        "shop/auth/backends.py",
        "shop/auth/secrets.py",
    }


def test_words_that_name_nothing_get_the_list_of_topics(project):
    answer = project.api.tour("quantum")
    assert (answer.results, answer.topics) == ([], project.api.tour().topics)
    assert answer.notes[0].startswith("Nothing in this project is named for 'quantum'.")


def test_the_start_is_the_program_that_a_manifest_names(project):
    assert stops(project, "start", limit=2) == ["main: program shop", "sign_in: called by main at line 3"]


def test_the_testing_tour_goes_from_the_command_to_an_example(project):
    assert stops(project, "testing") == [
        "pytest: runs tests",
        "conftest.py: sets up the tests",
        "make_user: a helper of 2 of the 2 test files",
        "test_signs_in: an example to follow",
        "sign_in: called by test_signs_in at line 4",
    ]


def test_ci_and_build_stops_point_at_their_lines(project):
    assert project.api.tour("ci").results == [
        (".github/workflows/ci.yml", 3, "unit", "pytest", "", "a job run on push, pull_request")
    ]
    assert project.api.tour("build").results[1] == (
        "Makefile", 2, "make build", "build: assets python -m build", "", "builds it",
    )  # fmt: skip


def test_a_broken_workflow_is_named_once_it_breaks(project):
    project.api.tour("ci")
    project.write({".github/workflows/ci.yml": "jobs: [\n"})
    assert stops(project, "ci")[0].startswith("ci.yml: a CI pipeline that could not be read: while parsing")


def test_the_api_tour_starts_at_a_mounted_routes_handler(make_project):
    project = make_project("""
        --- app.py
        from flask import Flask
        app = Flask(__name__)
        @app.post("/orders")
        def order():
            return charge()
        def charge(): ...
    """)
    assert stops(project, "api") == ["order: start here: it handles POST /orders", "charge: called by order at line 5"]


def test_in_a_giant_project_a_tour_of_a_folder_links_only_that(project, monkeypatch):
    monkeypatch.setattr("lodemap.orient.tours.guide.MOST_FILES_LINKED", 4)
    assert stops(project, "shop/auth")[0] == "sign_in: start here"
    assert project.api.tour("shop/auth").notes == []


def test_in_a_giant_project_a_tour_keeps_to_the_files_nearest_to_its_topic(make_project, monkeypatch):
    monkeypatch.setattr("lodemap.orient.tours.guide.MOST_FILES_LINKED", 2)
    monkeypatch.setattr("lodemap.orient.tours.guide.FILES_NEAR_A_TOPIC", 2)
    project = make_project("""
        --- init/main.c
        int main(void) { return start(); }
        --- kernel/boot.c
        int start(void) { return alloc_page(); }
        --- mm/page.c
        int alloc_page(void) { return 0; }
    """)
    assert [stop.name for stop in project.api.tour("start").results] == ["main", "start"]
    assert [stop.name for stop in project.api.tour("page").results] == ["alloc_page"]
    assert project.api.tour("page").notes == [
        "In so large a project, a tour keeps to the 2 files nearest to its topic."
    ]


def test_filters_hold_for_stops_and_topics(project):
    assert stops(project, "auth", path="shop/auth/secrets.py") == ["hash_password: start here"]
    assert stops(project, "testing", no_tests=True) == ["pytest: runs tests"]
    assert [topic.name for topic in project.api.tour(no_tests=True).topics][:2] == ["start", "ci"]


def test_words_that_are_run_together_in_a_path_belong_to_the_topic(make_project):
    project = make_project({"web/reverseproxy/hosts.py": "def dial(): ...", "web/other.py": "def idle(): ..."})
    assert stops(project, "reverse proxy") == ["dial: start here"]


def test_a_part_of_a_word_or_a_stray_name_makes_no_topic(make_project):
    names = ["2025_07_18_a.py", "2025_07_18_b.py", "url.py", "deps_log.py", "build_log.py", "mail.py"]
    assert make_project(dict.fromkeys(names, "")).api.tour().topics[1:] == [("email", "around mail.py")]
