import json

APPLICATION = """
    --- pyproject.toml
    [project]
    dependencies = ["fastapi"]
    --- app/__main__.py
    import app.api
    --- app/prices.py
    from pydantic import BaseModel

    class Order(BaseModel):
        size: int

    def total(size):
        return size * 2

    def rates():
        return open("data/rates.csv").read()
    --- app/api.py
    from fastapi import FastAPI
    from app.prices import Order, total

    app = FastAPI()

    def quote(size):
        return total(size)

    @app.get("/quotes")
    def get_quote():
        return quote(1)

    @app.post("/orders")
    def add_order(order: Order): ...

    @app.get("/health")
    def health(): ...
    --- web/client.ts
    export const ping = () => fetch("/health")
    export const price = () => fetch("/quotes")
    --- data/rates.csv
    1,2
    --- tests/test_rates.py
    from app.prices import rates
    def test_rates(): rates()
"""
SERVICE = """
    --- cart.proto
    service Cart {
      rpc AddItem(Item) returns (Item);
      rpc Empty(Nothing) returns (Nothing);
    }
    message Item { string name = 1; }
    message Nothing {}
    --- server.py
    import cart_pb2_grpc
    def store(item): ...
    class Server(cart_pb2_grpc.CartServicer):
        def AddItem(self, request, context): store(request)
        def Empty(self, request, context): ...
"""
LIBRARY = """
    --- pyproject.toml
    [project]
    name = "text"
    --- text.py
    def first(): return 1
    def popular(): return 1
    def _inner(a): ...
    def slug(text): ...
    def user(): popular()
"""


def edit(project, path, *replacements):
    text = (project.root / path).read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    project.write({path: text})


def endpoints(project):
    return [(row.name, row.change, row.way) for row in project.api.changes().endpoints]


def test_the_routes_that_run_a_function_or_take_a_changed_type_are_listed(make_project):
    project = make_project(APPLICATION, git=True)
    edit(project, "app/prices.py", ("size * 2", "size * 3"), ("size: int", "size: float"))
    assert endpoints(project) == [
        ("GET /quotes", "affected", ["get_quote", "quote", "total"]),
        ("POST /orders", "affected", ["add_order", "Order", "Order.size"]),
    ]
    assert not any(row.is_public_api for row in project.api.changes().results)


def test_a_field_picks_the_tests_of_the_routes_that_take_its_type(make_project):
    project = make_project(APPLICATION, git=True)
    project.write({"tests/test_orders.py": "def test_order(client): client.post('/orders', json={})\n"})
    project.commit()
    edit(project, "app/prices.py", ("size: int", "size: int\n    owner: str"))
    assert project.api.changes(tests=True).tests == ["tests/test_orders.py"]


def test_a_route_with_another_url_is_deleted_and_added_and_breaks_its_clients(make_project):
    project = make_project(APPLICATION, git=True)
    edit(project, "app/api.py", ('"/health"', '"/alive"'))
    assert endpoints(project) == [("GET /health", "deleted", []), ("GET /alive", "added", [])]
    broken = [(row.path, row.line, row.why) for row in project.api.check().results]
    assert broken == [("web/client.ts", 1, "`GET /health` is no longer served")]
    edit(project, "web/client.ts", ("/health", "/alive"))
    assert project.api.check().results == []


def test_rpcs_are_reached_through_their_servers_and_their_messages(make_project):
    project = make_project(SERVICE, git=True)
    edit(project, "server.py", ("def store(item): ...", "def store(item): print(item)"))
    assert endpoints(project) == [("Cart.AddItem", "affected", ["Server.AddItem", "store"])]
    project.commit()
    edit(project, "cart.proto", ("string name", "int32 name"), ("rpc Empty(Nothing) returns (Nothing);", ""))
    assert endpoints(project) == [
        ("Cart.Empty", "deleted", []),
        ("Cart.AddItem", "affected", ["Cart.AddItem", "Item", "Item.name"]),
    ]


def test_what_may_break_users_comes_first_and_a_librarys_api_is_marked(make_project):
    project = make_project(LIBRARY, git=True)
    edit(project, "text.py", ("return 1", "return 2"), ("(a)", "(a, b)"), ("slug(text)", "slug(text, mark)"))
    rows = [(row.name, row.is_public_api) for row in project.api.changes().results]
    assert rows == [("slug", True), ("_inner", False), ("popular", False), ("first", False)]


def test_a_data_file_is_a_change_and_picks_the_tests_of_the_code_that_names_it(make_project):
    project = make_project(APPLICATION, git=True)
    project.write({"data/rates.csv": "1,3\n"})
    answer = project.api.changes()
    assert [(row.change, row.kind, row.path) for row in answer.results] == [("modified", "file", "data/rates.csv")]
    assert answer.tests == ["tests/test_rates.py"]


def test_a_file_that_usually_changes_too_is_named_until_it_does(make_project):
    project = make_project({"a.py": "size = 0\n", "a.md": "0", "rare.md": "0"}, git=True)
    for size in range(1, 5):
        project.write({"a.py": f"size = {size}\n", "a.md": str(size)})
        project.commit()
    project.write({"a.py": "size = 9\n"})
    assert project.api.changes().companions == [("a.md", "a.py", 5, 5)]
    project.write({"a.md": "9"})
    assert project.api.changes().companions == []


def test_a_budget_holds_for_text_markdown_and_json_and_keeps_the_totals(make_project):
    calls = "".join(f"def user{number}(): f({number})\n" for number in range(40))
    project = make_project({"a.py": f"def f(a): ...\n{calls}"}, git=True)
    edit(project, "a.py", ("f(a)", "f(a, b)"))
    for form in ((), ("--markdown",), ("--json",)):
        text = project.cli("changes", "--budget", "1500", *form)
        assert 1000 < len(text) <= 1500
        assert "Cut to the budget" in text
    assert json.loads(text)["broken_total"] == 40


def test_markdown_keeps_the_projects_text_in_code(make_project):
    project = make_project({"x<b>`a`.py": "def f(a): ...\nf('```')\n"}, git=True)
    edit(project, "x<b>`a`.py", ("f(a)", "f(a, b)"))
    assert project.cli("changes", "--markdown").split("\n\n### ")[:3] == [
        "## 1 change\n\n1 broken site, 1 dependent, 0 test files.",
        "Broken\n\n````text\n`f` needs `b`\n  was: def f(a)\n  now: def f(a, b)\n  x<b>`a`.py:2: f('```')\n````",
        "Changes\n\n- modified function `f` in `` x<b>`a`.py:1 ``\n  ```diff\n  - def f(a)\n  + def f(a, b)\n  ```",
    ]
