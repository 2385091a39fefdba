"""An answer says what else names its symbol, or that nothing does."""

import os
import sqlite3
from pathlib import Path

import pytest

from lodemap.mentions import texts

FEES = """
    --- rates.py
    def late_fee(days):
        return days * 2
    --- bill.py
    from rates import late_fee
    def total(days):
        return late_fee(days)
"""
MORE = """
    --- more.py
    # late_fee is capped
    def charge(plan, late_fee_days):
        getattr(plan, "late_fee")
    --- page.hbs
    <b>{{ bill.late_fee }}</b>
    --- rules/billing.drl
    when overdue then late_fee(3)
    --- app.yaml
    hook: rates.late_fee
    --- README.md
    Call `late_fee`, or 调用late_fee函数.
    --- fee.js
    const pay = (bill) => bill.late_fee()
    --- poetry.lock
    late_fee
"""


def places(answer):
    return [(row.path, row.line, row.why) for row in answer.mentions]


def test_one_line_says_that_nothing_else_names_a_symbol(make_project):
    project = make_project(FEES)
    assert project.text("refs", "late_fee").splitlines()[-1] == "Nothing else refers to `late_fee`."
    assert project.text("impact", "late_fee").splitlines()[-1] == "Nothing else refers to `late_fee`."
    last = project.text("callers", "late_fee").splitlines()[-1]
    assert last == "Nothing else refers to `late_fee`, apart from 1 import."
    assert project.text("explore", "late_fee").endswith("; nothing else refers to it\n")


def test_mentions_are_counted_by_kind_and_the_likeliest_are_shown(make_project):
    project = make_project(FEES + MORE)
    assert project.text("refs", "late_fee").splitlines()[-4:] == [
        "7 more lines may refer to `late_fee` (template 1, unparsed file 1, string 1, config or data 1, "
        "other language 1, document 1, comment 1). `mentions` lists all; the likeliest:",
        "  app.yaml:1: hook: rates.late_fee [config or data]",
        "  page.hbs:1: <b>{{ bill.late_fee }}</b> [template]",
        "Not searched: lock files.",
    ]
    listed = [row.path for row in project.api.mentions("late_fee").results]
    assert listed[4:] == ["fee.js", "README.md", "more.py"]
    for question in (project.api.callers, project.api.refs, project.api.impact):
        answer = question("late_fee", limit=2)
        assert ([row.path for row in answer.mentions], answer.coverage.total) == (listed[:2], 7)
    assert [row.path for row in project.api.explore("late_fee").results[0].mentions] == listed[:3]


def test_the_text_of_a_template_is_prose(make_project):
    page = '<p>Your total is</p>\n<p>{{\n total }}</p>\n<a click="x = total">\n<% if total %>\n<a total>\n'
    answer = make_project({"a.go": "package a\nfunc total() {}\n", "page.tmpl": page}).api.refs("total")
    assert [(row.line, row.why) for row in answer.mentions] == [
        *((line, "template") for line in (3, 4, 5)),
        *((line, "document") for line in (1, 6)),
    ]


def test_an_example_of_json_in_a_document_among_templates_is_prose(make_project):
    files = {"a.go": "package a\nfunc total() {}\n", "templates/api.md": '{"total": 3}\n{{ total }}\n'}
    mentions = make_project(files).api.refs("total").mentions
    assert [(row.line, row.why) for row in mentions] == [(2, "template"), (1, "document")]


def test_filters_narrow_the_search_and_the_answer_says_so(make_project):
    project = make_project(FEES + MORE)
    assert places(project.api.refs("late_fee", path="rules")) == [("rules/billing.drl", 1, "unparsed file")]
    assert project.text("refs", "late_fee", "--path", "bill.py").splitlines()[-2:] == [
        "Nothing else refers to `late_fee` within the filters.",
        "Not searched: lock files.",
    ]


def test_what_is_proven_to_be_something_else_is_no_mention(make_project):
    project = make_project("""
        --- shop/title.py
        class Book:
            title: str
        class Film:
            title: str
        --- use.py
        import os
        from shop.title import Film
        def show(film: Film, title, count=0):
            for word in title:
                print(title, f"{title}", film.title, "x".title(), os.path.title)
        --- a.ts
        import type { X } from "./title";
        interface Song { title: string }
        const song: Song = { title: "" };
        const loud = (song: Song) => { const title = song.title; return [title, title]; };
    """)
    assert places(project.api.refs("Book.title")) == []


def test_what_may_be_the_member_is_a_mention(make_project):
    project = make_project("""
        --- a.py
        import orm
        class Book:
            def rate(self): ...
        def one(key, rate):
            orm.load(key).rate()
            orm.store(rate=rate)
        --- b.ts
        import { send, fetched } from "lib";
        export class Film { rate = 0 }
        function two(rate: number) {
          send({ rate });
        }
        function three() {
          const { rate } = fetched();
          return rate;
        }
    """)
    assert [row[:2] for row in places(project.api.refs("Book.rate", path="a.py"))] == [("a.py", 6), ("a.py", 5)]
    assert sorted(row[1] for row in places(project.api.refs("Film.rate", path="b.ts"))) == [4, 7]


def test_a_use_of_a_literals_key_may_be_a_use_of_the_type_that_it_is_taken_for(make_project):
    project = make_project("""
        --- a.ts
        interface Row { id: string }
        function first(check: any) {
          const rows = [{ id: "" }];
          return rows.filter(check)[0].id;
        }
        first.id = "";
    """)
    assert [row.line for row in project.api.refs("Row.id").mentions] == [3, 4, 6]


def test_a_type_variable_can_be_asked_about_by_its_line(make_project):
    project = make_project({"a.py": 'from typing import TypeVar\nT = TypeVar("T", bound=int)\ndef f(x: T): ...\n'})
    answer = project.api.refs("a.py:2")
    assert (answer.symbols[0].symbol.name, [site.line for site in answer.results]) == ("T", [3])


def test_a_constructor_and_a_component_are_sought_by_the_names_that_others_use(make_project):
    project = make_project("""
        --- a.py
        class Cart:
            def __init__(self): ...
        make = "a.Cart"
        --- pet-card.vue
        <script setup>const a = 1</script>
        --- guide.md
        Use PetCard.
    """)
    assert places(project.api.callers("Cart.__init__")) == [("a.py", 3, "string")]
    assert places(project.api.refs("PetCard")) == [("guide.md", 1, "document")]


def test_a_trace_with_no_path_shows_what_mentions_its_end(make_project):
    project = make_project(FEES + '    --- run.py\n    def run(module): getattr(module, "late_fee")(1)\n')
    assert places(project.api.trace("run", "late_fee")) == [("run.py", 1, "string")]
    assert project.api.trace("total", "late_fee").coverage is None


def test_changes_show_what_still_names_a_deleted_or_modified_symbol(make_project):
    project = make_project(FEES + "    --- page.hbs\n    {{ late_fee }}\n    {{ total }}\n", git=True)
    project.write({"rates.py": "", "bill.py": "def total(days):\n    return days\n"})
    assert [(row.name, row.line) for row in project.api.changes().mentions] == [("late_fee", 1), ("total", 2)]
    assert project.text("changes", "--tests") == ""


def test_source_that_was_skipped_is_still_searched(make_project, monkeypatch):
    monkeypatch.setenv("LODEMAP_MAX_FILE_SIZE", "200")
    project = make_project(FEES)
    project.write({"big.py": "#" * 200 + "\nlate_fee(1)\n", "big.csv": "," * 300, "w.txt": "late_fee".encode("utf-16")})
    answer = project.api.refs("late_fee")
    assert places(answer) == [("big.py", 2, "unparsed file"), ("w.txt", 1, "document")]
    assert answer.coverage.unsearched == ["big.csv: larger than max_file_size (200 bytes)"]


def test_a_sparse_checkout_and_submodules_are_said_to_be_unsearched(make_project):
    project = make_project({"lib/a.py": "def f(): ...\n", "app/m.py": "from lib.a import f\n"}, git=True)
    project.write({".gitmodules": ""})
    (project.root / "lib/dep").mkdir()
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib/dep")
    project.commit()
    project.git("sparse-checkout", "set", "lib")
    project.git("worktree", "add", "-q", "lib/copy")
    make_project({"b.py": "f()\n"}, git=True, name="project/lib/inner")
    assert project.text("callers", "f").splitlines()[-2:] == [
        "Nothing else that was searched refers to `f`.",
        "Not searched: app/m.py: outside the sparse checkout; lib/dep/: a submodule that is not checked out; "
        "lib/inner/: a repository of its own.",
    ]


def test_a_secret_on_a_mentioning_line_is_hidden(make_project):
    project = make_project({"a.py": "TOKEN = ''\n", "app.properties": "TOKEN=hunter2-hunter2\n"})
    assert [row.text for row in project.api.refs("TOKEN").mentions] == ["TOKEN=[hidden]"]
    project.write({"a.py": "hunter2 = 1\n"})
    assert project.api.refs("hunter2").coverage.total == 0


@pytest.fixture
def posted(make_project, monkeypatch):
    """A project whose files all have postings, and the file that holds those."""
    monkeypatch.setattr(texts, "MOST_UNPOSTED", 2)
    project = make_project(FEES + MORE)
    assert project.api.mentions("late_fee") == project.api.mentions("late_fee")
    (database,) = Path(project.session().index.folder).glob("words-*.db")
    return project, database


def test_with_postings_only_the_files_that_hold_the_name_are_read(posted, monkeypatch):
    read, really_read = [], texts.read_stamped_text
    monkeypatch.setattr(texts, "read_stamped_text", lambda *given: read.append(given[1]) or really_read(*given))
    posted[0].api.refs("charge")
    assert set(read) == {"more.py"}


def test_postings_follow_edits_of_any_file(posted):
    project, _ = posted
    for step in range(6):
        project.write(
            {"app.yaml": "\n" * step + "total", f"new{step}.txt": "total", "more.py": "\n" * step + "# total"}
        )
        if step:
            os.remove(project.root / f"new{step - 1}.txt")
        expected = [("app.yaml", step + 1), (f"new{step}.txt", 1), ("more.py", step + 1)]
        for _ in range(2):
            assert [row[:2] for row in places(project.api.refs("total"))] == expected
    project.write({"page.hbs": "{{ total }}"})
    assert project.json("refs", "total")["mentions"][0]["path"] == "page.hbs"
    project.write({".gitignore": "page.hbs\n"})
    assert project.json("refs", "total")["mentions"][0]["path"] == "app.yaml"


def test_postings_that_are_busy_or_damaged_change_no_answer(posted):
    project, database = posted
    expected = project.api.mentions("late_fee")
    writer = sqlite3.connect(database)
    writer.execute("BEGIN EXCLUSIVE")
    assert project.api.mentions("late_fee") == expected
    writer.close()
    database.write_bytes(b"x" * 9000)
    assert [project.api.mentions("late_fee") for _ in range(3)] == [expected] * 3
    assert database.read_bytes().startswith(b"SQLite")


def test_a_key_of_a_config_file_is_a_mention_though_it_is_a_definition(make_project):
    files = {"a.py": "PORT = 1\n", "Dockerfile": "ENV PORT=1\n", "application.yml": "PORT: 1\n"}
    assert places(make_project(files).api.refs("a.py#PORT")) == [
        ("Dockerfile", 1, "config or data"),
        ("application.yml", 1, "config or data"),
    ]


def test_a_field_is_mentioned_where_the_parameter_that_declares_it_is_used(make_project):
    project = make_project({"a.php": "<?php class A {\n function __construct(private Db $db) {\n $db->open(); } }\n"})
    assert places(project.api.refs("A.db")) == [("a.php", 3, "parameter that declares it")]


HEIRS = """
    --- repos.py
    class Repo:
        size = 0
        def update(self): ...
    class Recipes(Repo): ...
    class Users(Repo):
        def save(self): super().update()
    def run(any: Repo, recipes: Recipes, users: Users):
        any.update()
        recipes.update()
        users.update()
"""


def test_a_member_can_be_named_through_an_heir(make_project):
    project = make_project(HEIRS)
    assert [row.name for row in project.api.definition("Recipes.size").results] == ["Repo.size"]
    assert [site.line for site in project.api.callers("Recipes.update").results] == [8, 9]
    assert [site.line for site in project.api.callers("Users.update").results] == [6, 8, 10]
    assert project.text("callers", "Recipes.update").splitlines()[-2:] == [
        "Recipes inherits it. Calls that can't reach a Recipes: 2; ask for Repo.update.",
        "Nothing else refers to `update`.",
    ]


def test_a_ruby_method_is_not_mentioned_by_one_with_a_mark_after_its_name(make_project):
    project = make_project("""
        --- post.rb
        class Post
          def restore; end
        end
        class User
          def restore!; end
          def undo(other)
            other.restore! if other.restore?
            try(:restore!)
            try(:restore)
            other.send(:x).restore!=1
          end
        end
    """)
    answer = project.api.refs("Post.restore")
    assert sorted(row.line for row in (*answer.results, *answer.guesses, *answer.mentions)) == [9, 10]


def test_a_definitions_own_documentation_is_no_mention_except_for_a_rename(make_project):
    project = make_project("""
        --- go.mod
        module shop
        --- store.go
        package shop
        type Store struct{}
        type Client struct{}
        // Unlike Save, it is slow.
        func Copy() {}
        // Save writes it all.
        func (s Store) Save() {}
        // Save sends it, and
        // ends in Store.Save.
        func (c Client) Save() {}
        --- fees.py
        def fee(days):
            '''The fee for some days.

            A fee is never negative.
            '''
            # this fee is capped
    """)
    assert sorted(row.line for row in project.api.callers("Store.Save").mentions) == [4, 9]
    assert [row.line for row in project.api.callers("fee").mentions] == [6]
    assert [row.line for row in project.api.rename("fee", "charge").mentions] == [2, 4, 6]


def test_what_else_names_a_template_is_said(make_project):
    project = make_project("""
        --- Gemfile
        gem "rails"
        --- app/views/posts/_post.html.erb
        <p class="post"><%= post.title %></p>
        --- app/views/posts/index.html.erb
        <%= render "post" %>
        <%= render "posts/post" %>
        --- app/views/drafts/_post.html.erb
        <p></p>
        --- app/views/drafts/index.html.erb
        <%= render "drafts/post" %>
    """)
    partial = "app/views/posts/_post.html.erb"
    assert project.text("callers", partial).splitlines()[-1] == "Nothing else refers to `_post.html.erb`."
    (project.root / "lib.rb").write_text('ROWS = ["posts/post", "post", ".post"]\nlog "post"\npartial = "post"\n')
    assert places(project.api.callers(partial)) == [("lib.rb", 1, "string"), ("lib.rb", 3, "string")]
