import random

import pytest
from fuzzing import spoil
from support import split_files

from lodemap.frameworks.values import Values

ROUNDS = 8

# For each framework, a project and all of its routes.
CASES = {
    "Django": (
        """
        --- site/settings.py
        ROOT_URLCONF = "site.urls"
        --- site/urls.py
        from django.contrib import admin
        from django.urls import include, path, re_path
        from rest_framework import routers
        from shop import views
        router = routers.DefaultRouter()
        router.register("carts", views.CartViewSet)
        extra = [path("about/", views.about)]
        urlpatterns = [
            path("admin/", admin.site.urls),
            path("shop/", include("shop.urls")),
            path("v1/", include([path("in/", include(extra)), path("", include(router.urls))])),
        ]
        urlpatterns += [re_path(r"^old/(?P<id>\\d+)$", views.about)]
        --- shop/urls.py
        from django.contrib.auth.decorators import login_required
        from django.urls import path
        from . import views
        urlpatterns = [path("", views.Home.as_view()), path("<int:pk>/", login_required(views.detail))]
        --- spare/urls.py
        from django.urls import path
        from shop.views import about
        urlpatterns = [path("spare/", about)]
        --- shop/views.py
        class Home: ...
        class CartViewSet: ...
        def detail(request, pk): ...
        def about(request): ...
        """,
        """
        ANY /shop/ Home
        ANY /shop/<int:pk>/ detail
        ANY /v1/carts/… CartViewSet
        ANY /v1/in/about/ about
        ANY /admin/… admin.site.urls
        ANY /old/(?P<id>\\d+) about
        ANY …/spare/ about
        """,
    ),
    "Flask": (
        """
        --- app.py
        from flask import Flask
        from auth import bp
        def create():
            app = Flask(__name__)
            app.register_blueprint(bp, url_prefix="/account")
            app.add_url_rule("/health", view_func=health)
        def health(): ...
        --- auth.py
        from flask import Blueprint
        bp = Blueprint("auth", __name__, url_prefix="/replaced")
        loose = Blueprint("loose", __name__, url_prefix="/loose")
        cache = {}
        @bp.route("/login", methods=["GET", "POST"])
        def login():
            return cache.get("/not-a-route", login)
        @loose.delete("/<id>")
        def remove(id): ...
        """,
        """
        GET /health health
        GET /account/login login
        POST /account/login login
        DELETE …/loose/<id> remove
        """,
    ),
    "FastAPI": (
        """
        --- main.py
        from fastapi import APIRouter, FastAPI
        import items
        PREFIX = "/api"
        app, api = FastAPI(), APIRouter()
        api.include_router(items.router)
        app.include_router(api, prefix=PREFIX)
        app.include_router(api, prefix=compute())
        --- items.py
        from fastapi import APIRouter
        router = APIRouter(prefix="/items")
        @router.put("/{id}")
        async def update(id): ...
        --- tests/test_items.py
        from fastapi import FastAPI
        import items
        FastAPI().include_router(items.router, prefix="/only-in-tests")
        """,
        """
        PUT /api/items/{id} update
        PUT …/items/{id} update
        """,
    ),
    "Express": (
        """
        --- app.js
        const express = require("express");
        const axios = require("axios");
        const users = require("./users");
        const app = express();
        const table = [{ path: "/people", router: users }, { path: "/none", router: express.Router() }];
        table.forEach((row) => app.use(row.path, row.router));
        app.use("/users", express.json(), users);
        app.get("/", (req, res) => res.send(app.get("title")));
        axios.get("/remote", {});
        --- users.js
        const { Router } = require("express");
        const router = Router();
        function show() {}
        function update() {}
        router.route("/:id").get(show).put(auth("admin"), update);
        module.exports = router;
        """,
        """
        GET /
        GET /people/:id show
        GET /users/:id show
        PUT /people/:id update
        PUT /users/:id update
        """,
    ),
    "NestJS": (
        """
        --- src/main.ts
        async function start() { const app = await make(); app.setGlobalPrefix("api"); }
        --- src/cats.ts
        import { Controller, Get, Post } from "@nestjs/common";
        @Controller({ path: "cats" })
        export class Cats {
          @Get(":id") one() {}
          @Post() add() {}
          helper() {}
        }
        """,
        """
        GET /api/cats/:id Cats.one
        POST /api/cats Cats.add
        """,
    ),
    "net/http": (
        """
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import "net/http"
        type server struct{}
        func (s *server) list(w http.ResponseWriter, r *http.Request) {}
        func ping(w http.ResponseWriter, r *http.Request) {}
        func api(s *server) http.Handler {
            mux := http.NewServeMux()
            mux.HandleFunc("GET /items/{id}", s.list)
            return mux
        }
        func main() {
            http.Handle("/ping", http.HandlerFunc(ping))
            http.Handle("/v1/", http.StripPrefix("/v1", api(&server{})))
        }
        """,
        """
        GET /v1/items/{id} server.list
        ANY /ping ping
        """,
    ),
    "Gin": (
        """
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import "github.com/gin-gonic/gin"
        func show(c *gin.Context) {}
        func users(group *gin.RouterGroup) { group.GET("/:id", show) }
        func Unused(group *gin.RouterGroup) { group.DELETE("/x", show) }
        func main() {
            r := gin.Default()
            v1 := r.Group("/v1")
            users(v1.Group("users"))
            v1.Use(auth).Match([]string{"GET", "HEAD"}, "/health", show)
        }
        """,
        """
        GET /v1/users/:id show
        DELETE …/x show
        GET /v1/health show
        HEAD /v1/health show
        """,
    ),
    "Spring": (
        """
        --- Owners.java
        import org.springframework.web.bind.annotation.*;
        @RestController @RequestMapping(Owners.BASE)
        class Owners {
            static final String BASE = "/owners";
            @GetMapping({"/{id}", "/by/{id}"}) Object show() { return null; }
            @RequestMapping(path = "new", method = RequestMethod.POST) void add() {}
        }
        @FeignClient("other") interface Remote { @GetMapping("/remote") Object get(); }
        --- Pets.kt
        import org.springframework.web.bind.annotation.*
        @RestController class Pets {
            @DeleteMapping("/pets") fun clear() {}
        }
        """,
        """
        GET /owners/{id} Owners.show
        GET /owners/by/{id} Owners.show
        POST /owners/new Owners.add
        DELETE /pets Pets.clear
        """,
    ),
    "ASP.NET": (
        """
        --- Orders.cs
        [Route("api/[controller]")] public class Base { }
        public class OrdersController : Base {
            [HttpGet("{id}")] public object Show(int id) => null;
            [HttpPost, Route("[action]")] public void CancelAsync() { }
            [HttpGet("/health")] public void Health() { }
            void Helper() { }
        }
        --- Program.cs
        var app = WebApplication.CreateBuilder(args).Build();
        var todos = app.MapGroup("/todos").RequireAuthorization();
        todos.MapPut("/{id}", (int id) => id);
        """,
        """
        GET /api/Orders/{id} OrdersController.Show
        POST /api/Orders/Cancel OrdersController.CancelAsync
        GET /health OrdersController.Health
        PUT /todos/{id}
        """,
    ),
    "Rails": (
        """
        --- config/routes.rb
        Rails.application.routes.draw do
          root "home#index"
          get "/about" => "home#about"
          match "ping", to: "home#ping", via: [:get, :post]
          namespace :admin do
            resources :stories, only: %i[index update] do
              post :hide, on: :member
              resource :vote, only: :create
            end
          end
        end
        --- app/controllers/admin/stories_controller.rb
        class Admin::StoriesController
          def index; end
        end
        """,
        """
        GET / home#index
        GET /about home#about
        GET /ping home#ping
        POST /ping home#ping
        GET /admin/stories StoriesController.index
        PATCH /admin/stories/:id admin/stories#update
        PUT /admin/stories/:id admin/stories#update
        POST /admin/stories/:id/hide admin/stories#hide
        POST /admin/stories/:story_id/vote admin/votes#create
        """,
    ),
    "Laravel": (
        """
        --- routes/api.php
        <?php
        use App\\Songs;
        use Illuminate\\Support\\Facades\\Route;
        Route::prefix('v1')->middleware('auth')->group(function () {
            Route::get('top', [Songs::class, 'top'])->name('top');
            Route::group(['as' => 'a.', 'prefix' => 'admin'], function () {
                Route::apiResource('albums.songs', Songs::class)->only(['index', 'destroy']);
            });
        });
        Route::post('ping', fn () => null);
        --- app/Songs.php
        <?php
        namespace App;
        class Songs { function top() {} }
        """,
        """
        GET /api/v1/top Songs.top
        GET /api/v1/admin/albums/{album}/songs Songs.index
        DELETE /api/v1/admin/albums/{album}/songs/{song} Songs.destroy
        POST /api/ping
        """,
    ),
    "aiohttp": (
        """
        --- app.py
        from aiohttp import web
        table = web.RouteTableDef()
        @table.get("/users")
        async def users(request): ...
        async def save(request): ...
        def make():
            admin, app = web.Application(), web.Application()
            admin.add_routes(table)
            admin.add_routes([web.post("/save", save)])
            app.add_subapp("/admin", admin)
            app.router.add_route("PUT", "/save", save)
            return app.get("setting", save)
        """,
        """
        GET /admin/users users
        POST /admin/save save
        PUT /save save
        """,
    ),
    "Koa": (
        """
        --- app.js
        import Koa from "koa";
        import Router from "@koa/router";
        function show() {}
        const posts = new Router({ prefix: "/posts" });
        posts.get("post", "/:id", show).del("/:id", show);
        const api = new Router();
        api.use("/api", posts.routes(), posts.allowedMethods());
        new Koa().use(api.routes());
        """,
        """
        GET /api/posts/:id show
        DELETE /api/posts/:id show
        """,
    ),
    "Hono": (
        """
        --- app.ts
        import { Hono } from "hono";
        function list() {}
        const books = new Hono().get("/", list).on(["PUT", "DELETE"], "/:id", (c) => c.get("user", list));
        const app = new Hono().basePath("/api");
        app.route("/books", books);
        """,
        """
        GET /api/books list
        PUT /api/books/:id
        DELETE /api/books/:id
        """,
    ),
    "Fastify": (
        """
        --- app.js
        import Fastify from "fastify";
        import users from "./users.js";
        const app = Fastify();
        app.register(async (api) => { api.register(users, { prefix: "/users" }) }, { prefix: "/v1" });
        --- loaded.js
        export default async function (fastify) { fastify.get("/loaded", () => 1) }
        --- users.js
        function show() {}
        function handler() {}
        export default async function (server) {
          server.get("/:id", { schema: {} }, show);
          server.delete("/:id", { handler });
          server.route({ method: ["PUT", "PATCH"], url: "/:id", handler: show });
        }
        """,
        """
        GET …/loaded
        GET /v1/users/:id show
        DELETE /v1/users/:id handler
        PUT /v1/users/:id show
        PATCH /v1/users/:id show
        """,
    ),
    "Next.js": (
        """
        --- web/package.json
        {"dependencies": {"next": "15"}}
        --- web/app/(shop)/cart/page.tsx
        export default function Cart() {}
        --- web/app/@modal/login/page.tsx
        export default function Login() {}
        --- web/app/_parts/page.tsx
        export default function Private() {}
        --- web/app/api/[id]/route.ts
        function save() {}
        export async function GET() {}
        export { save as PUT };
        --- web/pages/_app.tsx
        export default function App() {}
        --- web/pages/api/old/index.ts
        export default function old() {}
        --- other/app/page.tsx
        export default function NotNext() {}
        """,
        """
        GET /cart Cart
        GET /login Login
        PUT /api/[id] save
        GET /api/[id] GET
        ANY /api/old old
        """,
    ),
    "SvelteKit": (
        """
        --- package.json
        {"devDependencies": {"@sveltejs/kit": "2"}}
        --- src/routes/(app)/login/+page.server.ts
        export const actions = {};
        --- src/routes/(app)/login/+page.svelte
        <p>Log in</p>
        --- src/routes/api/+server.ts
        export const POST = async () => 1;
        """,
        """
        POST /login actions
        GET /login (page)
        POST /api POST
        """,
    ),
    "gorilla/mux": (
        """
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import ("net/http"; "github.com/gorilla/mux")
        const base = "/shop"
        func show(w http.ResponseWriter, r *http.Request) {}
        func items(r *mux.Router) {
            r.HandleFunc("/{id}", show).Name("item").Methods(http.MethodGet, "HEAD")
            r.Methods("POST").Path("/new").HandlerFunc(show)
        }
        func main() {
            r := mux.NewRouter().StrictSlash(true)
            items(r.PathPrefix("/items").Subrouter())
            r.HandleFunc(base+"/cart", show)
            r.PathPrefix("/static/").Handler(http.FileServer(nil))
        }
        """,
        """
        GET /items/{id} show
        HEAD /items/{id} show
        POST /items/new show
        ANY /shop/cart show
        ANY /static/… http.FileServer()
        """,
    ),
    "chi": (
        """
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import "github.com/go-chi/chi/v5"
        func show() {}
        func admin() chi.Router {
            r := chi.NewRouter()
            r.Method("PUT", "/flags", show)
            return r
        }
        func comments(r chi.Router) { r.Post("/", show) }
        func main() {
            r := chi.NewRouter()
            r.Route("/posts", func(r chi.Router) {
                r.Group(func(r chi.Router) { r.With(auth).Get("/{id}", show) })
                r.Route("/comments", comments)
            })
            r.Mount("/admin", admin())
            r.Mount("/debug", other.Handler())
        }
        """,
        """
        PUT /admin/flags show
        POST /posts/comments show
        GET /posts/{id} show
        ANY /debug/… other.Handler()
        """,
    ),
    "Echo": (
        """
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import "github.com/labstack/echo/v4"
        func show() {}
        func auth() {}
        func users(g *echo.Group) { g.GET("/:id", show, auth); g.Add("PUT", "/:id", allow(show, "admin")) }
        func main() { users(echo.New().Group("/users", auth)) }
        """,
        """
        GET /users/:id show
        PUT /users/:id show
        """,
    ),
    "Fiber": (
        """
        --- go.mod
        module example.com/app
        --- main.go
        package main
        import "github.com/gofiber/fiber/v2"
        func show() {}
        func main() {
            app, inner := fiber.New(), fiber.New()
            inner.Get("/doe", auth, show)
            app.Mount("/john", inner)
            app.Group("/api").Route("/v1", func(v1 fiber.Router) { v1.All("/x", show) })
        }
        """,
        """
        GET /john/doe show
        ANY /api/v1/x show
        """,
    ),
    "JAX-RS": (
        """
        --- src/App.java
        import jakarta.ws.rs.*;
        @ApplicationPath("api") class App {}
        @Path("/fruits") class Fruits {
            @GET Object all() { return null; }
            @DELETE @Path("{id}") void remove() {}
        }
        class Part { @PUT void save() {} }
        --- src/Client.java
        import retrofit2.http.GET;
        interface Client { @GET("/remote") Object get(); }
        """,
        """
        GET /api/fruits Fruits.all
        DELETE /api/fruits/{id} Fruits.remove
        PUT /api/… Part.save
        """,
    ),
    "Ktor": (
        """
        --- App.kt
        import io.ktor.server.routing.*
        fun Application.module() {
            routing {
                route("/api") { authenticate { users() } }
                get("/") { client.get("/remote") { } }
            }
        }
        fun Route.users() {
            route("users") { post { } }
        }
        """,
        """
        GET /
        POST /api/users
        """,
    ),
    "Sinatra": (
        """
        --- app.rb
        require "sinatra/base"
        class App < Sinatra::Base
          get "/" do
            client.get("/remote") { 1 }
          end
          namespace "/admin" do
            post("/flags") { 2 }
          end
        end
        """,
        """
        GET /
        POST /admin/flags
        """,
    ),
    "Symfony": (
        """
        --- src/Blog.php
        <?php
        use Symfony\\Component\\Routing\\Attribute\\Route;
        #[Route('/blog', name: 'blog_')]
        class Blog {
            #[Route(path: '/{id}', methods: ['GET', 'HEAD'])] function show() {}
            function helper() {}
        }
        #[Route('/ping')] class Ping { function __invoke() {} }
        """,
        """
        GET /blog/{id} Blog.show
        HEAD /blog/{id} Blog.show
        ANY /ping Ping.__invoke
        """,
    ),
    "Actix Web": (
        """
        --- Cargo.toml
        [package]
        name = "app"
        --- src/main.rs
        use actix_web::{get, web, App};
        #[get("/{id}")]
        async fn show() {}
        async fn add() {}
        fn users(config: &mut web::ServiceConfig) {
            config.service(show).service(web::resource("/new").route(web::post().to(add)));
        }
        fn main() {
            App::new().service(web::scope("/users").configure(users)).route("/add", web::put().to(add));
        }
        """,
        """
        GET /users/{id} show
        POST /users/new add
        PUT /add add
        """,
    ),
    "Axum": (
        """
        --- Cargo.toml
        [package]
        name = "app"
        --- src/main.rs
        use axum::{routing::get, Router};
        async fn list() {}
        async fn add() {}
        fn users() -> Router { Router::new().route("/", get(list).post(add)) }
        fn main() {
            let api = Router::new().nest("/users", users());
            let app = Router::new().route("/ping", get(|| async {})).nest("/api", api);
        }
        """,
        """
        GET /api/users list
        POST /api/users add
        GET /ping
        """,
    ),
}


@pytest.mark.parametrize("framework", CASES)
def test_routes_have_their_prefixes_and_handlers(make_project, framework):
    files, expected = CASES[framework]
    answer = make_project(files).api.routes()
    assert [f"{r.method} {r.url} {r.handler}".strip() for r in answer.results] == [
        line.strip() for line in expected.strip().splitlines()
    ]
    assert {route.framework for route in answer.results} == {framework}
    assert [note for note in answer.notes if not note.startswith("…")] == []


@pytest.mark.parametrize("framework", CASES)
def test_damaged_files_give_routes_that_lie_inside_them(make_project, framework):
    chance = random.Random(framework)
    sources = {path: text.encode() for path, text in split_files(CASES[framework][0]).items()}
    project = make_project(sources)
    for _ in range(ROUNDS):
        files = {path: spoil(source, chance) if chance.random() < 0.6 else source for path, source in sources.items()}
        project.write(files)
        answer = project.api.routes(limit=10_000)
        assert all(1 <= route.line <= files[route.path].count(b"\n") + 1 for route in answer.results), files
        assert not any("a fault in lodemap" in note for note in answer.notes), files


EXPRESS = 'const express = require("express");\nconst r0 = express();\n'
SOUND_FILES = {"sound.js": EXPRESS + 'r0.get("/sound", () => 1);'}
INTRICATE_FILES = {
    "mounts.js": EXPRESS
    + "".join(f'const r{n + 1} = express.Router(); r{n}.use(["/a", "/b", "/c"], r{n + 1});\n' for n in range(11))
    + 'r11.get("/x", () => 1);',
    "urls.py": "from django.urls import include, path\nu0 = [path('x', view)]\n"
    + "".join(f"u{n + 1} = [{f'path(a, include(u{n})), ' * 4}]\n" for n in range(11)),
    "config/routes.rb": "Rails.application.routes.draw do\n" + "namespace :a do\n" * 150 + "end\n" * 151,
}


@pytest.mark.parametrize("path", INTRICATE_FILES)
def test_a_file_whose_routes_multiply_is_named_and_costs_only_itself(make_project, monkeypatch, path):
    monkeypatch.setattr("lodemap.frameworks.routing.effort.MAX_STEPS_PER_FILE", 5000)
    answer = make_project({**SOUND_FILES, path: INTRICATE_FILES[path]}).api.routes()
    assert [route.url for route in answer.results] == ["/sound"]
    assert answer.notes == [f"Routes in {path} are left out: its routes are nested or mounted in too many ways."]


def test_unused_and_tour_name_a_route_file_that_was_left_out(make_project, monkeypatch):
    monkeypatch.setattr("lodemap.frameworks.routing.effort.MAX_STEPS_PER_FILE", 5000)
    project = make_project({"mounts.js": INTRICATE_FILES["mounts.js"], "idle.py": "def _idle(): ...\n"})
    note = "Routes in mounts.js are left out: its routes are nested or mounted in too many ways."
    assert (project.api.unused().notes[-1], project.api.tour("api").notes[-1]) == (note, note)


def test_a_fault_in_a_reader_costs_only_the_file_that_it_was_reading(make_project, monkeypatch):
    texts = Values.texts
    monkeypatch.setattr(Values, "texts", lambda self, *given: [][0] if given[0].path == "a.js" else texts(self, *given))
    answer = make_project({**SOUND_FILES, "a.js": EXPRESS + 'r0.get("/a", () => 1);'}).api.routes()
    assert [route.url for route in answer.results] == ["/sound"]
    assert answer.notes == ["Routes in a.js are left out: a fault in lodemap (IndexError)."]


def test_a_source_file_that_was_not_indexed_is_named(make_project):
    project = make_project(SOUND_FILES)
    assert project.api.routes().notes == []
    project.write({"wide.js": EXPRESS.encode() + bytes(99), "Dockerfile": bytes(99)})
    assert project.api.routes().notes == ["Routes in wide.js are not read. `files --skipped` says why."]


@pytest.mark.parametrize(
    ("path", "url"),
    [
        ('base + "/b"', "/a/b"),
        ('"/b" + base', "/b/a"),
        ('base + "/b/" + other', "/a/b/…"),
        ('os.Getenv("X") + "/b"', "…/b"),
        ('prefix() + "/b"', "…/b"),
        ("longer", "/a/c"),
    ],
)
def test_no_part_of_a_joined_path_is_dropped(make_project, path, url):
    source = f"""
        --- main.go
        package main
        import "net/http"
        const base = "/a"
        const longer = base + "/c"
        func main() {{ http.HandleFunc({path}, show) }}
    """
    assert [route.url for route in make_project(source).api.routes().results] == [url]


def test_an_answer_says_where_routes_may_be_missing(make_project):
    project = make_project("""
        --- requirements.txt
        flask
        sanic
        --- app.py
        import flask, home_made
        app, other = flask.Flask("x"), home_made.App()
        @app.get("/listed")
        @other.route("/missed")
        def show():
            return client.get("/remote", show), table.get("/key", 1)
        other.post("/missed", show)
        --- config/routes.xml
    """)
    answer = project.api.routes()
    assert [route.url for route in answer.results] == ["/listed"]
    assert answer.notes == [
        "The project depends on Sanic, whose routes are not read.",
        "Routes in config/routes.xml are not read.",
        "These look like routes, but of no known router: app.py:4, app.py:7.",
    ]


def test_two_frameworks_do_not_both_claim_a_route(make_project):
    project = make_project("""
        --- new.js
        import Router from "koa-router";
        new Router().get("/new", show);
        --- old.js
        import express from "express";
        express().get("/old", show);
    """)
    assert [(r.url, r.framework) for r in project.api.routes().results] == [("/new", "Koa"), ("/old", "Express")]


def test_a_route_is_shown_with_where_it_is_declared_and_handled(make_project):
    assert make_project(CASES["Django"][0]).text("routes", "detail") == (
        "1 route\nshop/urls.py (Django)\n  4: ANY /shop/<int:pk>/ -> detail shop/views.py:3\n"
    )


def test_a_namesake_of_a_framework_has_no_routes(make_project):
    project = make_project("""
        --- app.py
        class Flask:
            def get(self, key): ...
        app = Flask()
        @app.get("/x")
        def f(): ...
    """)
    answer = project.api.routes()
    assert answer.results == []
    assert answer.notes[0].startswith("No routes were found. These frameworks are read: aiohttp, Django,")


def test_routers_that_include_each_other_end(make_project):
    project = make_project("""
        --- app.py
        from fastapi import APIRouter
        a = APIRouter(prefix="/a")
        a.include_router(a)
        b = b
        @a.get("/x")
        @b.get("/y")
        def f(): ...
    """)
    assert [route.url for route in project.api.routes().results] == ["…/a/x"]


def test_routes_follow_an_edit(make_project):
    project = make_project(CASES["Flask"][0])
    assert project.api.routes("remove").results[0].url == "…/loose/<id>"
    project.write({"more.py": "from flask import Flask\nimport auth\nFlask('x').register_blueprint(auth.loose)\n"})
    assert project.api.routes("remove").results[0].url == "/loose/<id>"


@pytest.mark.parametrize("length", [20, 1500])
def test_every_route_of_a_long_chain_is_listed(make_project, length):
    links = "".join(f'.get("/{number}", show)' for number in range(length))
    source = f'import {{ Hono }} from "hono";\nconst books = new Hono(){links};\nnew Hono().route("/books", books);'
    found = make_project({"app.ts": source}).api.routes(limit=length).results
    assert [route.url for route in found] == [f"/books/{number}" for number in range(length)]
