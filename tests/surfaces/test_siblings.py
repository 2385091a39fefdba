import json
import subprocess

import pytest
from mcp_support import answer, embedded, in_event_loop
from support import Project

TEXT = {
    "go.mod": "module example.com/text\n",
    "wrap.go": "package text\n\nfunc Wrap(s string) string { return trim(s) }\n"
    "func trim(s string) string { return s }\n",
}
SITE = {
    "go.mod": "module example.com/site\n\nrequire example.com/text v1.2.0\n",
    "main.go": 'package main\n\nimport "example.com/text"\n\nfunc page() { text.Wrap("x") }\nfunc main() { page() }\n',
}
API = {"app.py": 'from fastapi import FastAPI\napp = FastAPI()\n@app.get("/api/tickets")\ndef tickets(): ...\n'}
WEB = {"list.js": 'export function load() {\n  return fetch("/api/tickets");\n}\n'}


@pytest.fixture
def workspace(make_project, tmp_path):
    folder = Project(tmp_path)

    def make(**repositories):
        for name, files in repositories.items():
            make_project(files, git=True, name=name)
        return folder

    yield make
    folder.close()


def rows(folder, *words, fields=("repo", "path", "line")):
    return [tuple(row[field] for field in fields) for row in json.loads(folder.text(*words, "--json"))["results"]]


def git(folder, *words):
    settings = ("-c", "protocol.file.allow=always")
    subprocess.run(["git", *settings, *words], cwd=folder, check=True, capture_output=True)


def test_a_use_of_a_declared_sibling_is_listed_under_the_repository_that_has_it(workspace):
    folder = workspace(text=TEXT, site=SITE)
    fields = ("repo", "path", "line", "target", "via")
    for words in (["callers", "Wrap"], ["refs", "text/wrap.go:3"], ["callers", "../text/wrap.go#Wrap"]):
        assert rows(folder, *words, fields=fields) == [("site", "main.go", 5, "../text/wrap.go#Wrap", "import")]
    assert rows(folder, "callers", "Wrap", "--path", "site") == [("site", "main.go", 5)]
    assert "Other repositories have more: see site/." in folder.text("callers", "Wrap")
    assert "No definition matches" not in folder.text("callers", "Wrap")
    assert rows(folder, "--repo", "text", "callers", "Wrap", fields=("path",)) == []


def test_impact_trace_and_callees_cross_repositories(workspace):
    folder = workspace(text=TEXT, site=SITE)
    assert rows(folder, "impact", "trim", fields=("repo", "name", "depth")) == [
        ("site", "page", 2),
        ("site", "main", 3),
        ("text", "Wrap", 1),
    ]
    way = [("site", "main.go", "page"), ("site", "main.go", "Wrap"), ("site", "../text/wrap.go", "trim")]
    for ends in (["main", "trim"], ["site/main.go#main", "text/wrap.go#trim"]):
        assert rows(folder, "trace", *ends, fields=("repo", "path", "target")) == way
    assert ("site", "page") in rows(folder, "trace", "trim", "--direction", "in", fields=("repo", "source"))
    assert "No path from trim to main. Nothing shows that text/ uses site/." in folder.text("trace", "trim", "main")
    assert rows(folder, "callees", "page", fields=("repo", "target_path")) == [("site", "../text/wrap.go")]


def test_links_follow_edits_to_code_manifests_and_ignore_rules(workspace):
    folder = workspace(text=TEXT, site=SITE)
    site = folder.root / "site"

    def dependents():
        return [name for repo, name in rows(folder, "impact", "Wrap", fields=("repo", "name"))]

    assert dependents() == ["page", "main"]
    (site / "more.go").write_text('package main\nimport "example.com/text"\nfunc more() { text.Wrap("") }\n')
    assert dependents() == ["page", "more", "main"]
    (site / ".git" / "info").mkdir(exist_ok=True)
    (site / ".git" / "info" / "exclude").write_text("more.go\n")
    assert dependents() == ["page", "main"]
    (site / "main.go").write_text(SITE["main.go"].replace("{ page() }", "{}"))
    assert dependents() == ["page"]
    (site / "go.mod").write_text("module example.com/site\n")
    assert dependents() == []


@pytest.mark.parametrize(
    ("library", "user", "manifest", "declaration"),
    [
        (
            {"pyproject.toml": '[project]\nname = "my_text"\n', "src/words/__init__.py": "def wrap(): ...\n"},
            {"use.py": "from words import wrap\nwrap()\n"},
            "requirements.txt",
            "My-Text>=1\n",
        ),
        (
            {"package.json": '{"name": "@a/text", "main": "index.js"}', "index.js": "export function wrap() {}\n"},
            {"use.js": 'import { wrap } from "@a/text";\nwrap();\n'},
            "package.json",
            '{"dependencies": {"@a/text": "1"}}',
        ),
        (
            {
                "pom.xml": "<project><groupId>a</groupId><artifactId>text</artifactId></project>",
                "a/Text.java": "package a; public class Text { public static void wrap() {} }\n",
            },
            {"b/Use.java": "package b; import a.Text;\nclass Use { void go() { Text.wrap(); } }\n"},
            "build.gradle",
            'dependencies {\n  implementation "a:text:1.0"\n}\n',
        ),
        (
            {"Cargo.toml": '[package]\nname = "my-text"\n', "src/lib.rs": "pub fn wrap() {}\n"},
            {"src/main.rs": "fn main() {\n    my_text::wrap();\n}\n"},
            "Cargo.toml",
            '[package]\nname = "site"\n[dependencies]\nmy-text = "1"\n',
        ),
        (
            {
                "Acme.Text.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>',
                "Text.cs": "namespace Acme; public class Text { public static void wrap() {} }\n",
            },
            {"Use.cs": "using Acme;\nclass Use { void Go() { Text.wrap(); } }\n"},
            "Site.csproj",
            '<Project><ItemGroup><PackageReference Include="Acme.Text" Version="1" /></ItemGroup></Project>',
        ),
        (
            {
                "composer.json": '{"name": "acme/text"}',
                "src/Text.php": "<?php namespace Acme; class Text { static function wrap() {} }\n",
            },
            {"use.php": "<?php use Acme\\Text;\nText::wrap();\n"},
            "composer.json",
            '{"require": {"acme/text": "^1"}}',
        ),
        (
            {
                "text.gemspec": 'Gem::Specification.new do |spec|\n  spec.name = "text"\nend\n',
                "lib/text.rb": "module Text\n  def self.wrap; end\nend\n",
            },
            {"use.rb": 'require "text"\nText.wrap\n'},
            "Gemfile",
            'gem "text"\n',
        ),
    ],
)
def test_only_the_repository_that_declares_a_package_is_linked_to_it(workspace, library, user, manifest, declaration):
    folder = workspace(text=library, site={**user, manifest: declaration}, stranger=user)
    assert rows(folder, "callers", "wrap") == [("site", *user, 2)]


def test_a_library_is_not_linked_to_the_repository_that_uses_it(workspace):
    library = {
        "pyproject.toml": '[project]\nname = "text"\n',
        "text/__init__.py": "from shop import render\ndef wrap():\n    render()\n",
    }
    user = {
        "requirements.txt": "text\n",
        "shop/__init__.py": "import text\ndef render(): ...\ndef page(): text.wrap()\n",
    }
    folder = workspace(text=library, site=user)
    assert rows(folder, "trace", "page", "--direction", "out", fields=("target",)) == [("wrap",)]


def test_a_worktree_is_a_user_but_not_the_library_and_equal_forks_are_named(workspace):
    folder = workspace(one=TEXT, site=SITE)
    git(folder.root / "one", "worktree", "add", "../one-next")
    git(folder.root / "site", "worktree", "add", "../site-next")
    assert rows(folder, "callers", "Wrap", fields=("repo", "target_path")) == [
        ("site", "../one/wrap.go"),
        ("site-next", "../one/wrap.go"),
    ]
    git(folder.root, "clone", "one", "two")
    assert rows(folder, "callers", "Wrap") == []
    assert "site/ is not linked to example.com/text, which one/ and two/ all hold." in folder.text("callers", "Wrap")


def test_a_request_reaches_a_siblings_handler_unless_it_is_a_test_or_has_its_own(workspace):
    tester, whole = {"tests/list.test.js": WEB["list.js"]}, {**WEB, "own.py": API["app.py"]}
    folder = workspace(api=API, web=WEB, tester=tester, whole=whole)
    with_a_rival = json.loads(folder.text("callers", "api/app.py#tickets", "--json"))
    assert (with_a_rival["results"], [row["repo"] for row in with_a_rival["guesses"]]) == ([], ["web"])
    (folder.root / "whole" / "own.py").unlink()
    (folder.root / "whole" / "list.js").unlink()
    assert rows(folder, "callers", "tickets") == [("web", "list.js", 2)]
    assert rows(folder, "impact", "tickets", fields=("repo", "name")) == [("web", "load")]


def test_services_that_only_exchange_requests_share_no_interfaces(workspace):
    client = """package main
import "net/http"
type Saver interface { Save(name string) error }
func run(s Saver) { s.Save("x"); http.Get("http://localhost/api/tickets") }
"""
    server = """package main
import "net/http"
type disk struct{}
func (d disk) Save(name string) error { return nil }
func tickets(w http.ResponseWriter, r *http.Request) {}
func main() { http.HandleFunc("/api/tickets", tickets) }
"""
    folder = workspace(client={"main.go": client}, server={"main.go": server})
    assert rows(folder, "trace", "run", fields=("target",)) == [("Saver.Save",), ("tickets",)]
    assert rows(folder, "impact", "disk.Save") == []


@in_event_loop
async def test_a_running_server_follows_edits_in_a_sibling(workspace):
    folder = workspace(text=TEXT, site=SITE)
    async with embedded(folder.root) as client:
        assert "5 page calls Wrap" in await answer(client, "follow", operation="impact", symbol="Wrap")
        (folder.root / "site" / "main.go").write_text(SITE["main.go"].replace("page", "home"))
        edited = await answer(client, "follow", operation="impact", symbol="Wrap")
        assert ("5 home calls Wrap" in edited, "page" in edited) == (True, False)


def test_an_rpc_joins_a_client_and_a_server_through_a_repository_of_schemas(workspace):
    server = """const grpc = require("grpc")
function addItem() {}
server.addService(shop.CartService.service, { addItem })
"""
    folder = workspace(
        protos={"shop.proto": "service CartService { rpc AddItem(Item) returns (Item); }\n"},
        cart={"server.js": server},
        web={"buy.py": "import grpc\ndef buy():\n    cart_stub.AddItem(None)\n"},
    )
    for symbol in ("cart/server.js#addItem", "CartService.AddItem"):
        assert ("web", "buy.py", 3) in rows(folder, "callers", symbol)


def test_a_query_reaches_the_schema_and_the_resolver_of_a_sibling(workspace):
    server = 'import "@apollo/server"\nfunction tickets() {}\nexport const resolvers = { Query: { tickets } }\n'
    folder = workspace(
        api={"schema.graphql": "type Query { tickets: [String] }\n", "resolvers.js": server},
        web={"list.js": "export const list = gql`\n  query { tickets }`\n"},
    )
    assert ("web", "list.js", 2) in rows(folder, "refs", "Query.tickets")


def test_a_copy_of_a_repository_does_not_answer_its_requests(workspace):
    folder = workspace(shop=WEB)
    git(folder.root, "clone", "shop", "fork")
    (folder.root / "fork" / "app.py").write_text(API["app.py"])
    assert rows(folder, "callers", "tickets") == [("fork", "list.js", 2)]


def test_a_brokers_topic_crosses_and_an_emitters_event_does_not(workspace):
    emitter = 'import { EventEmitter } from "events";\nconst bus = new EventEmitter();\n'
    sender = {
        "send.py": 'import kafka\ndef order(producer):\n    producer.send("orders", b"")\n',
        "emit.js": emitter + 'export function fail() { bus.emit("failed"); }\n',
    }
    receiver = {
        "Mail.java": 'class Mail { @KafkaListener(topics = "orders") void confirm() {} }\n',
        "on.js": emitter + 'function report() {}\nbus.on("failed", report);\n',
    }
    folder = workspace(shop=sender, mail=receiver)
    assert rows(folder, "callers", "confirm") == [("shop", "send.py", 3)]
    assert [row for row in rows(folder, "impact", "report") if row[0] == "shop"] == []


def test_architecture_and_map_show_the_edges_between_repositories(workspace):
    folder = workspace(text=TEXT, site=SITE, api=API, web=WEB)
    for command in ("architecture", "map"):
        answers = json.loads(folder.text(command, "--json"))["results"]
        edges = [(a["repo"], c["to"], c["by"], c["path"], c["line"]) for a in answers for c in a["connections"]]
        assert edges == [("site", "../text", "package", "go.mod", 3), ("web", "../api", "HTTP", "list.js", 2)]
    assert '  r0["../api"]\n  here["this repository"]\n  here -->|HTTP 1| r0\n' in folder.text(
        "architecture", "--format", "mermaid"
    )


def test_a_submodules_symbols_have_their_uses_in_the_repository_that_holds_it(make_project):
    text = make_project(TEXT, git=True, name="text")
    site = make_project({**SITE, "go.mod": "module example.com/site\n"}, git=True, name="site")
    git(site.root, "submodule", "add", str(text.root), "libs/text")
    assert [(row.path, row.line) for row in site.api.callers("page").results] == [("main.go", 6)]
    assert [each.root for each in site.api._workspace.sessions] == [str(site.root)]
    assert [(row.path, row.target_path) for row in site.api.callers("Wrap").results] == [
        ("main.go", "libs/text/wrap.go")
    ]
    assert [row.name for row in site.api.impact("trim").results] == ["Wrap", "page", "main"]
    assert [row.target for row in site.api.trace("main", "trim").results] == ["page", "Wrap", "trim"]
    assert [row.target for row in site.api.callees("page").results] == ["libs/text/wrap.go#Wrap"]
    (site.root / ".lodemapignore").write_text("libs/\n")
    assert site.api.callees("page").results == []
