from textwrap import dedent

import pytest
from links import links_in

from lodemap.frameworks.routing.matching import forms_of, match, parse
from lodemap.operations.graphs import graph_of

SERVER = """
--- server/app.py
from fastapi import APIRouter, FastAPI
router = APIRouter(prefix="/items")
@router.get("")
def list_items(): ...
@router.post("")
def add_item(): ...
@router.get("/mine")
def my_items(): ...
@router.get("/{id}")
def read_item(id): ...
@router.post("/{id}/close")
def close_item(id): ...
@router.post("/{id}/open")
def open_item(id): ...
def helper(): ...
app = FastAPI()
app.include_router(router, prefix="/api")
"""


def requests_in(project, path, guesses=False):
    rows = (row.split(" ", 1) for row in links_in(project, path, guesses))
    return [f"{line} {link.rpartition('#')[2]}" for line, link in rows if link.startswith("HTTP ")]


# For each kind of client, a file and the handlers that its lines reach.
CLIENTS = {
    "web/fetch.ts": (
        """
        const API = "/api";
        const urls = { item: (id: number) => `${API}/items/${id}` };
        export function calls(id: number, query: string, init: RequestInit) {
          fetch("/api/items?page=2");
          fetch(API + "/items", { method: "POST" });
          fetch(`${API}/items/mine`);
          fetch(urls.item(id) + "/close", init);
          fetch(`${process.env.SERVER}/api/items/${id}`);
          fetch("https://example.org/api/items");
          fetch("/api/items", { method: "DELETE" });
          fetch("/api/nothing");
        }
        """,
        ["4 list_items", "5 add_item", "6 my_items", "7 close_item", "8 read_item"],
    ),
    "web/axios.js": (
        """
        import axios from "axios";
        const api = axios.create({ baseURL: "/api/items" });
        const other = axios.create({ baseURL: "https://example.org" });
        api.get("/mine");
        other.get("/api/items");
        axios({ method: "post", url: "/api/items" });
        new Map().get("mine");
        """,
        ["4 my_items", "6 add_item"],
    ),
    "tests/items.test.js": ('request("http://localhost/api/items").post("/api/items/1/open");\n', ["1 open_item"]),
    "tests/typed.test.ts": (
        """
        let client: Client;
        beforeEach(() => { client = createClient({ baseUrl: `http://localhost:${port}/api/` }); });
        it("reads", () => client.GET("/items/{id}", { params }));
        """,
        ["3 read_item"],
    ),
    "web/angular.ts": (
        """
        const environment = { api: "http://localhost:8000/api/" };
        export class Items {
          private base = `${environment.api}items`;
          constructor(private http: HttpClient) {}
          one(id: number) { return this.http.get<Item>(`${this.base}/${id}`); }
        }
        """,
        ["5 read_item"],
    ),
    "web/services.ts": (
        """
        abstract class Service {
          protected name: string;
          protected url(id: number = null, action: string = null): string {
            let url = `/api/${this.name}`;
            if (id !== null) url += `/${id}`;
            if (action) url += `/${action}`;
            return url;
          }
        }
        export class Items extends Service {
          constructor(private http: HttpClient) { super(); this.name = "items"; }
          all() { return this.http.get(this.url()); }
          one(id: number) { return this.http.get(this.url(id)); }
          close(id: number) { return this.http.post(this.url(id, "close"), {}); }
        }
        """,
        ["12 list_items", "13 read_item", "14 close_item"],
    ),
    "web/sdk.gen.ts": (
        """
        export const close = (options) => (options.client ?? client).post({ url: "/api/items/{id}/close", ...options });
        export const read = (id) => __request(OpenAPI, { method: "GET", url: "/api/items/{id}", path: { id } });
        """,
        ["1 close_item", "2 read_item"],
    ),
    "tests/test_items.py": (
        """
        class TestItems:
            def setUp(self):
                self.url = f"/api/items/{self.item.id}"
            def test_all(self, client):
                self.client.get(self.url)
                client.post(self.url + "/open")
                client.post("/api/items/%d/close" % 3)
                url = "/api/items"
                url += "/mine"
                client.request("GET", url)
                client.post("/api/{}".format("items"), json={})
        """,
        ["5 read_item", "6 open_item", "7 close_item", "10 my_items", "11 add_item"],
    ),
    "cli/main.go": (
        """
        package main
        import ("fmt"; "net/http")
        const items = "/api/items"
        func run(base string, id int) {
            http.Get(base + items)
            http.NewRequest(http.MethodPost, fmt.Sprintf("%s/api/items/%d/open", base, id), nil)
            http.Get(mine())
        }
        func mine() string { return items + "/mine" }
        """,
        ["5 list_items", "6 open_item", "7 my_items"],
    ),
    "java/Items.java": (
        """
        import org.springframework.cloud.openfeign.FeignClient;
        @FeignClient(name = "server", path = "/api")
        interface Items {
            @PostMapping("/items/{id}/close") void close(long id);
        }
        interface Retrofitted {
            @GET("items/mine") Call<String> mine();
        }
        """,
        ["4 close_item", "7 my_items"],
    ),
    "kotlin/Items.kt": ('fun load(id: Int) = client.get("/api/items/$id")\n', ["1 read_item"]),
    "net/Items.cs": (
        'class Items { void Open(int id) => httpClient.PostAsJsonAsync($"api/items/{id}/open", 1); }\n',
        ["1 open_item"],
    ),
    "spec/items_spec.rb": ('post "/api/items/#{item.id}/close"\n', ["1 close_item"]),
    "tests/ItemsTest.php": (
        """
        <?php
        class ItemsTest { function test($id) {
            $this->getJson("/api/items/{$id}");
            $this->postJson('/api/items/' . $id . '/open');
        } }
        """,
        ["3 read_item", "4 open_item"],
    ),
}


def project_with(make_project, path, text):
    return make_project(f"{SERVER}--- {path}\n{dedent(text).lstrip()}")


@pytest.mark.parametrize("path", CLIENTS)
def test_a_request_links_to_its_handler(make_project, path):
    text, expected = CLIENTS[path]
    project = project_with(make_project, path, text)
    assert requests_in(project, path) == expected
    assert requests_in(project, path, guesses=True) == []


def test_a_computed_or_doubtful_url_gives_guesses(make_project):
    text = """
        import requests
        def calls(base, id, action, is_mine):
            requests.post(f"/api/items/{id}/{action}")
            requests.get("/api/items/mine" if is_mine else "/api/items")
            requests.get(f"{base}/api/items/mine")
        """
    project = project_with(make_project, "server/jobs.py", text)
    assert requests_in(project, "server/jobs.py") == []
    guessed = ["3 close_item", "3 open_item", "4 list_items", "4 my_items", "5 my_items"]
    assert requests_in(project, "server/jobs.py", guesses=True) == guessed


def test_a_handler_written_in_place_is_named_for_its_route_and_declaring_it_is_no_request(make_project):
    project = make_project("""
--- server.js
const express = require("express");
const api = express();
function save() {}
function list() {}
api.post("/notes", (request, response) => save());
api.get("/notes", list);
--- page.js
export const send = () => fetch("/notes", { method: "POST" });
""")
    assert requests_in(project, "page.js") == ["1 POST /notes"]
    assert requests_in(project, "server.js") == []


def test_djangos_client_reaches_the_method_of_a_view_and_tells_converters_apart(make_project):
    project = make_project("""
--- site/settings.py
ROOT_URLCONF = "site.urls"
--- site/urls.py
from django.urls import path
class Cart:
    def post(self, request): ...
def by_code(request, code): ...
def by_key(request, key): ...
urlpatterns = [path("cart/", Cart.as_view()), path("c/<uuid:code>", by_code), path("c/<key>", by_key)]
--- tests/test_site.py
def test_it(client, check):
    client.post("/cart/")
    client.get("/cart/")
    client.get(f"/c/{check.code}")
    client.get("/c/abc")
""")
    assert requests_in(project, "tests/test_site.py") == ["2 Cart.post", "3 Cart", "4 by_code", "5 by_key"]


def test_named_routes_link_to_their_handlers(make_project):
    project = make_project("""
--- auth.py
from flask import Blueprint, url_for
bp = Blueprint("auth", __name__)
@bp.route("/in")
def index(): ...
--- blog.py
from flask import Blueprint, url_for
bp = Blueprint("blog", __name__)
@bp.route("/")
def index():
    return url_for("auth.index"), url_for(".index")
--- config/routes.rb
Rails.application.routes.draw do
  namespace :admin do
    resources :users do
      get :ban, on: :member
    end
  end
end
--- app/controllers/admin/users_controller.rb
class UsersController
  def index; end
  def create; end
  def edit; end
  def ban; end
end
--- spec/users_spec.rb
get admin_users_path
post admin_users_url
[edit_admin_user_path(1), ban_admin_user_path(1), file_path]
--- routes/web.php
<?php
class BoatController { function index() {} function sail() {} }
Route::name('port.')->group(function () {
    Route::get('/sail', [BoatController::class, 'sail'])->name('sail');
    Route::resource('boats', BoatController::class);
});
--- app/Links.php
<?php
route('port.sail');
redirect()->route('port.boats.index');
""")

    def handlers(path):
        return [row.partition(" -> ")[2] for row in links_in(project, path) if not row.endswith("#bp")]

    assert handlers("blog.py") == ["auth.py#index", "blog.py#index"]
    assert [each.rpartition(".")[2] for each in handlers("spec/users_spec.rb")] == ["index", "create", "edit", "ban"]
    assert handlers("app/Links.php") == ["routes/web.php#BoatController.sail", "routes/web.php#BoatController.index"]


def test_requests_follow_edits_to_routes_and_are_not_linked_again_after_other_edits(make_project):
    project = project_with(make_project, "web/page.js", 'export const load = () => fetch("/api/items/mine");\n')
    project.write({"server/store.py": "def find(table):\n    return table.get('a', find)\n"})

    def users_of(name):
        return [row.name for row in project.api.impact(name).results]

    def is_linked_again():
        graph = graph_of(project.session())
        graph.linked.clear()
        (node,) = (node for node in graph.nodes("server/app.py") if node.name == "my_items")
        graph.incoming(node)
        return "web/page.js" in graph.linked

    assert (users_of("my_items"), users_of("read_item")) == (["load"], [])
    project.write({"server/store.py": "def find(table):\n    return table.get('b', find)\n"})
    assert not is_linked_again()
    project.write(SERVER.replace("/mine", "/own"))
    assert is_linked_again()
    assert (users_of("my_items"), users_of("read_item")) == ([], ["load"])


def test_the_callers_of_an_ordinary_function_need_no_routes(make_project, monkeypatch):
    project = project_with(make_project, "web/page.js", 'fetch("/api/items");\n')
    monkeypatch.setattr("lodemap.frameworks.routing.table.find_routes", lambda _: pytest.fail("routes were found"))
    assert project.api.callers("helper").results == []


@pytest.mark.parametrize(
    ("route", "served", "not_served"),
    [
        ("/top(/:length(/page/:page))", ["/top", "/top/1w", "/top/1w/page/2"], ["/top/1w/page"]),
        ("/a/{id:int?}", ["/a", "/A/3"], ["/a/b"]),
        (r"/a/(?P<pk>\d+)/b\.svg", ["/a/1/b.svg", "/a/{id}/b.svg"], ["/a/x/b.svg"]),
        ("/files/<path:rest>", ["/files/a/b"], ["/files"]),
        ("/docs/[...slug]", ["/docs/a/b"], ["/other/a"]),
        ("…/v1/users/:id", ["/api/v1/users/7", "/v1/users/7"], ["/v1/users"]),
        ("/memos/{id}:publish", ["/memos/7:publish"], ["/memos/7"]),
        ("/.*", [], ["/anything"]),
    ],
)
def test_parameters_are_understood_in_every_style(route, served, not_served):
    fitting = [url for url in served + not_served if any(match(parse(url), form) for form in forms_of(route))]
    assert fitting == served


def test_a_context_may_come_before_the_url(make_project):
    project = make_project(SERVER + '--- c.go\npackage c\nfunc mine() { c.request.Get(ctx, "/api/items/mine") }\n')
    assert requests_in(project, "c.go") == ["2 my_items"]


def test_a_named_service_may_have_a_context_path_that_its_routes_do_not_show(make_project):
    project = make_project(
        {
            "account-service/A.java": '@RestController class A { @GetMapping("/{name}") void account() {} }',
            "stock-service/S.java": '@RestController class S { @GetMapping("/{name}") void stock() {} }',
            "mail/Accounts.java": '@FeignClient(name = "account-service") interface Accounts {\n'
            '@GetMapping("/accounts/{name}") void get(String name);\n'
            '@GetMapping("/accounts/{name}/notes") void notes(String name); }',
        }
    )
    assert requests_in(project, "mail/Accounts.java") == ["2 A.account"]


def test_a_generated_client_joins_its_service_to_the_server(make_project):
    project = make_project(f"""{SERVER}--- server/Dockerfile
--- web/Dockerfile
--- web/main.ts
export const start = 1
--- web/sdk.gen.ts
export const mine = () => client.get({{ url: "/api/items/mine" }})
""")
    assert [(each.from_, each.to, each.by) for each in project.api.architecture().connections] == [
        ("web", "server", "HTTP")
    ]


def test_a_wrapper_that_is_named_for_sending_counts_where_it_is_given_a_path(make_project):
    project = make_project(f"""{SERVER}
--- web/page.js
fetchWithToken("/api/items/" + id + "/close", {{ method: "post" }});
fetchWithToken("/api/items/mine");
postRequest("/api/items", item);
apiGet(`/api/items/${{id}}`);
fetchItem(url);
requestMatchers("/api/items");
""")
    assert requests_in(project, "web/page.js") == ["1 close_item", "2 my_items", "3 add_item", "4 read_item"]
