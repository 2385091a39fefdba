"""The frameworks that a project's dependencies reveal."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final

# Each pattern is matched against the whole name of a dependency, whatever its case.
_FRAMEWORKS: Final = {
    # Python
    "Django": "django",
    "Django REST framework": "djangorestframework",
    "Flask": "flask",
    "FastAPI": "fastapi",
    "aiohttp": "aiohttp",
    "Django Ninja": "django[-_]ninja",
    "Flask-RESTful": "flask[-_]rest(ful|x|plus)",
    "Starlette": "starlette",
    "Litestar": "litestar",
    "Sanic": "sanic",
    "Tornado": "tornado",
    "Bottle": "bottle",
    "Falcon": "falcon",
    "Pyramid": "pyramid",
    "SQLAlchemy": "(flask[-_])?sqlalchemy",
    "SQLModel": "sqlmodel",
    "Pydantic": "pydantic",
    "Celery": "celery",
    "Click": "click",
    "Typer": "typer",
    "PyTorch": "torch",
    "pytest": "pytest",
    # JavaScript and TypeScript
    "Next.js": "next",
    "Nuxt": "nuxt",
    "SvelteKit": "@sveltejs/kit",
    "React": "react",
    "React Native": "react-native",
    "Vue": "vue",
    "Svelte": "svelte",
    "Angular": "@angular/core",
    "Astro": "astro",
    "Express": "express",
    "Fastify": "fastify",
    "Koa": "koa",
    "Hono": "hono",
    "hapi": "@hapi/hapi",
    "Elysia": "elysia",
    "AdonisJS": "@adonisjs/core",
    "Remix": "@(remix-run|react-router)/node",
    "tRPC": "@trpc/server",
    "NestJS": "@nestjs/core",
    "Electron": "electron",
    "Prisma": "@prisma/client",
    "TypeORM": "typeorm",
    "Mongoose": "mongoose",
    "Tailwind CSS": "tailwindcss",
    "Vite": "vite",
    "Vitest": "vitest",
    "Jest": "jest",
    "Mocha": "mocha",
    "Playwright": "@playwright/test|playwright",
    # Go
    "Gin": r"github\.com/gin-gonic/gin",
    "Echo": r"github\.com/labstack/echo(/v\d+)?",
    "chi": r"github\.com/go-chi/chi(/v\d+)?",
    "Fiber": r"github\.com/gofiber/fiber(/v\d+)?",
    "gorilla/mux": r"github\.com/gorilla/mux",
    "httprouter": r"github\.com/julienschmidt/httprouter",
    "Beego": r"github\.com/(beego|astaxie)/beego(/v\d+)?",
    "GORM": r"gorm\.io/gorm|github\.com/jinzhu/gorm",
    "Cobra": r"github\.com/spf13/cobra",
    "gRPC": r"google\.golang\.org/grpc|grpcio|io\.grpc:.*|tonic",
    # Rust
    "Axum": "axum",
    "Actix Web": "actix-web",
    "Rocket": "rocket",
    "warp": "warp",
    "Poem": "poem",
    "Tokio": "tokio",
    "clap": "clap",
    "SQLx": "sqlx",
    "Diesel": "diesel",
    "Tauri": "tauri",
    "Bevy": "bevy",
    # Java, Kotlin and Scala
    "Spring Boot": r"org\.springframework\.boot:.*",
    "Spring": r"org\.springframework:.*",
    "Quarkus": r"io\.quarkus:.*",
    "Ktor": r"io\.ktor:.*",
    "Micronaut": r"io\.micronaut:.*",
    "Javalin": r"io\.javalin:.*",
    "Vert.x": r"io\.vertx:vertx-web",
    "Hibernate": r"org\.hibernate(\.orm)?:hibernate-core",
    "Akka": r"com\.typesafe\.akka:.*",
    "Akka HTTP": r"com\.typesafe\.akka:akka-http|org\.apache\.pekko:pekko-http",
    "http4s": r"org\.http4s:.*",
    "Play": r"(com\.typesafe\.play|org\.playframework):play",
    "JUnit": r"junit:junit|org\.junit\..*",
    "ScalaTest": r"org\.scalatest:.*",
    # .NET
    "ASP.NET Core": r"Microsoft\.AspNetCore\.(App|Mvc)",
    "Blazor": r"Microsoft\.AspNetCore\.Components\.WebAssembly",
    "Entity Framework Core": r"Microsoft\.EntityFrameworkCore(\..*)?",
    "FastEndpoints": "fastendpoints",
    "xUnit": "xunit",
    "NUnit": "nunit",
    # PHP
    "Laravel": "laravel/framework",
    "Symfony": "symfony/framework-bundle",
    "Slim": "slim/slim",
    "CakePHP": "cakephp/cakephp",
    "CodeIgniter": "codeigniter4?/framework",
    "Yii": "yiisoft/yii2",
    "Doctrine": "doctrine/orm",
    "PHPUnit": "phpunit/phpunit",
    # Ruby
    "Rails": "rails",
    "Sinatra": "sinatra",
    "Grape": "grape",
    "Hanami": "hanami",
    "Roda": "roda",
    "Sidekiq": "sidekiq",
    "RSpec": "rspec(-rails)?",
    "Minitest": "minitest",
    # Swift, Elixir and Dart
    "Vapor": "vapor",
    "Phoenix": "phoenix",
    "Ecto": "ecto(_sql)?",
    "Flutter": "flutter",
    # C and C++
    "Qt": r"qt\d?(base)?",
    "Boost": "boost(-.*)?",
    "GoogleTest": "gtest|googletest",
    "Catch2": "catch2",
}
# These count even where only development needs them. Any other is then a thing to test against, not a foundation.
_TOOLING: Final = frozenset(
    {"pytest", "SvelteKit", "Svelte", "Electron", "Tailwind CSS", "Vite", "Vitest", "Jest", "Mocha", "Playwright",
     "JUnit", "ScalaTest", "PHPUnit", "RSpec", "Minitest", "Nuxt"}
)  # fmt: skip


def frameworks_among(dependencies: Iterable[str], dev_dependencies: Iterable[str]) -> list[str]:
    needed = "\n".join(dependencies)
    everything = "\n".join([needed, *dev_dependencies])
    return [
        name
        for name, pattern in _FRAMEWORKS.items()
        if re.search(f"(?im)^({pattern})$", everything if name in _TOOLING else needed)
    ]
