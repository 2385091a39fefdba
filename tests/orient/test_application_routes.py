"""Routes as applications declare them: through heirs, wrappers, versions, viewsets and the names of files."""

import pytest

CASES = {
    "REST framework": (
        """
        --- p/settings.py
        ROOT_URLCONF = "p.urls"
        --- p/urls.py
        from django.urls import include, path
        from rest_framework import mixins, routers, viewsets
        from rest_framework.decorators import action
        class Base(mixins.ListModelMixin, viewsets.GenericViewSet):
            lookup_field = "slug"
            @action(methods=["get", "post"], detail=True, url_path="small-picture")
            def thumb(self, request, slug): ...
            @thumb.mapping.delete
            def drop_thumb(self, request, slug): ...
        class Docs(Base):
            def destroy(self, request, slug): ...
            @action(detail=False)
            def newest(self, request): ...
        router = routers.DefaultRouter()
        router.register("docs", Docs)
        extra = [path("x/", Base.as_view(url=ROOT + "y"))]
        urlpatterns = [path("api/", include([*router.urls]))] + extra
        """,
        """
        GET /api/docs/ Docs
        DELETE /api/docs/<slug>/ Docs.destroy
        GET /api/docs/<slug>/small-picture/ Base.thumb
        POST /api/docs/<slug>/small-picture/ Base.thumb
        DELETE /api/docs/<slug>/small-picture/ Base.drop_thumb
        GET /api/docs/newest/ Docs.newest
        ANY /x/ Base
        """,
    ),
    "heirs and wrappers": (
        """
        --- main.py
        from fastapi import APIRouter, FastAPI
        class Admin(APIRouter):
            def __init__(self, prefix=""):
                super().__init__(prefix=f"/admin{prefix}")
        class Plain(APIRouter): ...
        def versioned(name):
            return APIRouter(prefix="/v1/" + name)
        --- use.py
        from main import Admin, FastAPI, Plain, versioned
        a = Admin("/users")
        b = Plain(prefix="/plain")
        c = versioned("cats")
        d = versioned("dogs")
        @a.get("/")
        @b.get("/")
        @c.get("/")
        @d.get("/")
        @d.get("/")
        def show(): ...
        app = FastAPI()
        for router in (a, b, c, d):
            app.include_router(router)
        """,
        """
        GET /admin/users/ show
        GET /plain/ show
        GET /v1/cats/ show
        GET /v1/dogs/ show
        """,
    ),
    "NestJS": (
        """
        --- src/main.ts
        import { Controller, Get, Module, Version, VERSION_NEUTRAL, VersioningType } from "@nestjs/common";
        registerAs("app", () => ({ prefix: process.env.PREFIX || "api" }));
        app.setGlobalPrefix(config.get("app.prefix"), { exclude: ["health"] });
        app.enableVersioning({ type: VersioningType.URI, defaultVersion: "1" });
        class Listing { @Get() list() {} }
        @Controller({ path: "kites", version: ["2", "3"] })
        class Kites extends Listing { @Version("4") @Get("new") fresh() {} }
        @Controller({ path: "health", version: VERSION_NEUTRAL })
        class Health { @Get() check() {} }
        @Controller("users")
        class Users { @Get() all() {} }
        @Module({ controllers: [Users] })
        class UsersModule {}
        RouterModule.register([{ path: "admin", children: [{ path: "staff", module: UsersModule }] }]);
        """,
        """
        GET /api/v2/kites Listing.list
        GET /api/v3/kites Listing.list
        GET /api/v4/kites/new Kites.fresh
        GET /health Health.check
        GET /api/v1/admin/staff/users Users.all
        """,
    ),
    "Spring's router functions": (
        """
        --- Routes.java
        import org.springframework.web.reactive.function.server.*;
        class Routes {
            static final String API = "/api";
            Object built() { return route().path(API + "/tides", b -> b.GET("/high", this::high)).build(); }
            Object nested() {
                return nest(path("/sea"), route(GET("/a"), this::high).andRoute(POST("/b").and(x), this::high));
            }
            Object high(Object request) { return null; }
        }
        """,
        """
        GET /api/tides/high Routes.high
        GET /sea/a Routes.high
        POST /sea/b Routes.high
        """,
    ),
    "tRPC": (
        """
        --- list.ts
        const meta = { openapi: { method: "GET", path: "/seeds" } };
        export const listSeeds = procedure.meta(meta).input(z).query(() => []);
        --- root.ts
        import { listSeeds } from "./list";
        const garden = router({ listSeeds, pots: { water: procedure.mutation(() => 1) } });
        export const appRouter = router({ garden });
        """,
        """
        GET …/garden.listSeeds listSeeds
        GET …/seeds listSeeds
        POST …/garden.pots.water garden.pots.water
        """,
    ),
    "Remix": (
        """
        --- package.json
        {"dependencies": {"@remix-run/react": "2"}}
        --- app/routes/_index.tsx
        export default function Home() {}
        --- app/routes/_shop.tsx
        export default function Layout() {}
        --- app/routes/_shop.carts_.$id/route.tsx
        export function loader() {}
        export function action() {}
        --- app/routes/api+/feed[.]xml.ts
        export function loader() {}
        """,
        """
        GET / Home
        GET /carts/:id loader
        POST /carts/:id action
        GET /api/feed.xml loader
        """,
    ),
    "React Router": (
        """
        --- a.tsx
        import { Route, createBrowserRouter } from "react-router-dom";
        function Shop() {}
        function Cart() {}
        const pages = <Route path="shop">
          <Route index element={<Shop />} /><Route path=":id" element={<Cart />} />
        </Route>;
        createBrowserRouter([{ path: "/a", children: [{ path: "b", Component: Cart }] }]);
        --- app/routes.ts
        import { index, prefix, route } from "@react-router/dev/routes";
        export default [...prefix("c", [index("./home.tsx"), route("d", "./home.tsx")])];
        --- app/home.tsx
        export default function Home() {}
        """,
        """
        GET /shop Shop
        GET /shop/:id Cart
        GET /a/b Cart
        GET /c Home
        GET /c/d Home
        """,
    ),
    "React Router's constants, wrappers and lazy modules": (
        """
        --- router.tsx
        import { createBrowserRouter } from "react-router";
        const paths = { shop: { path: "/shop" }, cart: { path: "cart" } } as const;
        function Shop() {}
        function guarded(page) {}
        createBrowserRouter([
          { path: paths.shop.path, element: (<Guard fallback={<Wait />}><Shop /></Guard>), children: [
            { path: paths.cart.path, lazy: () => import("./cart").then(convert) },
            { path: "own", element: guarded(<Shop />) },
          ] },
        ]);
        --- cart.tsx
        export default function Cart() {}
        """,
        """
        GET /shop Shop
        GET /shop/cart Cart
        GET /shop/own Shop
        """,
    ),
    "Spring's Kotlin DSL": (
        """
        --- Routes.kt
        import org.springframework.web.reactive.function.server.coRouter
        class Routes {
            fun api() = coRouter { (accept(JSON) and "/api").nest { GET("/high", this@Routes::high) } }
            fun high(request: Any) {}
        }
        """,
        "GET /api/high Routes.high",
    ),
    "Rails' own actions and optional endings": (
        """
        --- config/routes.rb
        Rails.application.routes.draw do
          resource :profile, only: [] do
            delete :destroy
            patch "update"
          end
          get "/s/:id/(:title)" => "stories#show"
        end
        """,
        """
        DELETE /profile profiles#destroy
        PATCH /profile/update profiles#update
        GET /s/:id(/:title) stories#show
        """,
    ),
    "Nuxt and Astro": (
        """
        --- n/package.json
        {"devDependencies": {"nuxt": "3"}}
        --- n/pages/users/[id].vue
        <template><p /></template>
        --- n/pages/@[account]/index/followers.vue
        <template><p /></template>
        --- n/server/api/users/index.post.ts
        export default function add() {}
        --- s/package.json
        {"dependencies": {"astro": "5"}}
        --- s/src/pages/feed.json.ts
        export function GET() {}
        """,
        """
        GET /@[account]/followers (page)
        GET /users/[id] (page)
        POST /api/users add
        GET /feed.json GET
        """,
    ),
}


def listed(answer):
    return [f"{route.method} {route.url} {route.handler}".strip() for route in answer.results]


@pytest.mark.parametrize("kind", CASES)
def test_routes_have_their_whole_urls_and_appear_once(make_project, kind):
    files, expected = CASES[kind]
    assert listed(make_project(files).api.routes()) == [line.strip() for line in expected.strip().splitlines()]


def test_the_routes_of_a_test_module_are_tests(make_project):
    project = make_project("""
        --- src/lib.rs
        use axum::{Router, routing::get};
        pub fn app() -> Router { Router::new().route("/real", get(show)) }
        mod tests { fn t() { Router::new().route("/probe", get(show)); } }
    """)
    assert [route.url for route in project.api.routes().results] == ["/real", "/probe"]
    assert [route.url for route in project.api.routes(no_tests=True).results] == ["/real"]


def test_a_request_from_a_log_finds_its_route_and_is_a_symbol(make_project):
    project = make_project(CASES["REST framework"][0])
    line = '10.0.0.1 - [02/Jan/2027] "DELETE /api/docs/soup/?force=1 HTTP/1.1" 204'
    assert listed(project.api.routes(line)) == ["DELETE /api/docs/<slug>/ Docs.destroy"]
    (explored,) = project.api.explore("DELETE /api/docs/{id}/small-picture").results
    assert (explored.symbol.name, explored.routes) == ("Base.drop_thumb", ["DELETE /api/docs/<slug>/small-picture/"])
