"""Names the frameworks among a project's dependencies, also those that have no module here."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Final

from lodemap.frameworks.triggers import all_triggers

# Each pattern is matched against the whole name of a dependency, whatever its case.
_FRAMEWORKS: Final = {
    # Python
    "Django REST framework": "djangorestframework",
    "Django Ninja": "django[-_]ninja",
    "Flask-RESTful": "flask[-_]rest(ful|x|plus)",
    "Starlette": "starlette",
    "Litestar": "litestar",
    "Sanic": "sanic",
    "Tornado": "tornado",
    "Bottle": "bottle",
    "Falcon": "falcon",
    "Pyramid": "pyramid",
    "SQLModel": "sqlmodel",
    "Click": "click",
    "Typer": "typer",
    "PyTorch": "torch",
    # JavaScript and TypeScript
    "React": "react",
    "React Native": "react-native",
    "Vue": "vue",
    "Svelte": "svelte",
    "Angular": "@angular/core",
    "hapi": "@hapi/hapi",
    "Elysia": "elysia",
    "AdonisJS": "@adonisjs/core",
    "Electron": "electron",
    "Mongoose": "mongoose",
    "Tailwind CSS": "tailwindcss",
    "Vite": "vite",
    "Vitest": "vitest",
    "Jest": "jest",
    "Mocha": "mocha",
    "Playwright": "@playwright/test|playwright",
    # Go
    "httprouter": r"github\.com/julienschmidt/httprouter",
    "Beego": r"github\.com/(beego|astaxie)/beego(/v\d+)?",
    "GORM": r"gorm\.io/gorm|github\.com/jinzhu/gorm",
    "Cobra": r"github\.com/spf13/cobra",
    "gRPC": r"google\.golang\.org/grpc|grpcio|io\.grpc:.*|tonic",
    # Rust
    "Rocket": "rocket",
    "warp": "warp",
    "Poem": "poem",
    "Tokio": "tokio",
    "clap": "clap",
    "SQLx": "sqlx",
    "Diesel": "diesel",
    "Bevy": "bevy",
    # Java, Kotlin and Scala
    "Spring Boot": r"org\.springframework\.boot:.*",
    "Quarkus": r"io\.quarkus:.*",
    "Micronaut": r"io\.micronaut:.*",
    "Javalin": r"io\.javalin:.*",
    "Vert.x": r"io\.vertx:vertx-web",
    "Hibernate": r"org\.hibernate(\.orm)?:hibernate-core",
    "Akka": r"com\.typesafe\.akka:.*",
    "Akka HTTP": r"com\.typesafe\.akka:akka-http|org\.apache\.pekko:pekko-http",
    "http4s": r"org\.http4s:.*",
    "Play": r"(com\.typesafe\.play|org\.playframework):play",
    "Scalatra": r"org\.scalatra:scalatra(-javax|-jakarta)?",
    "JUnit": r"junit:junit|org\.junit\..*",
    "ScalaTest": r"org\.scalatest:.*",
    # .NET
    "Blazor": r"Microsoft\.AspNetCore\.Components\.WebAssembly",
    "Entity Framework Core": r"Microsoft\.EntityFrameworkCore(\..*)?",
    "FastEndpoints": "fastendpoints",
    "xUnit": "xunit",
    "NUnit": "nunit",
    # PHP
    "Slim": "slim/slim",
    "CakePHP": "cakephp/cakephp",
    "CodeIgniter": "codeigniter4?/framework",
    "Yii": "yiisoft/yii2",
    "Doctrine": "doctrine/orm",
    "PHPUnit": "phpunit/phpunit",
    # Ruby
    "Grape": "grape",
    "Hanami": "hanami",
    "Roda": "roda",
    "Sidekiq": "sidekiq",
    "RSpec": "rspec(-rails)?",
    "Minitest": "minitest",
    # Swift and Elixir
    "Vapor": "vapor",
    "Phoenix": "phoenix",
    "Ecto": "ecto(_sql)?",
    # C and C++
    "Qt": r"qt\d?(base)?",
    "Boost": "boost(-.*)?",
    "GoogleTest": "gtest|googletest",
    "Catch2": "catch2",
}
# These count even where only development needs them. Any other is then a thing to test against, not a foundation.
_TOOLING: Final = frozenset(
    {"Svelte", "Electron", "Tailwind CSS", "Vite", "Vitest", "Jest", "Mocha", "Playwright",
     "JUnit", "ScalaTest", "PHPUnit", "RSpec", "Minitest"}
)  # fmt: skip
# These serve HTTP. `routes` says so, until one gets a module that reads them.
WITH_UNREAD_ROUTES: Final = frozenset(
    {"Django Ninja", "Starlette", "Litestar", "Sanic", "Tornado", "Bottle", "Falcon", "Pyramid", "Flask-RESTful",
     "hapi", "Elysia", "AdonisJS", "httprouter", "Beego", "Rocket", "warp", "Poem",
     "Micronaut", "Javalin", "Vert.x", "Play", "Akka HTTP", "http4s", "FastEndpoints", "Slim", "CakePHP",
     "CodeIgniter", "Yii", "Grape", "Hanami", "Roda", "Scalatra", "Vapor", "Phoenix"}
)  # fmt: skip


def frameworks_among(dependencies: Iterable[str], dev_dependencies: Iterable[str]) -> list[str]:
    """In the order of the dependencies, with tools last."""
    needed = "\n".join(dependencies)
    everything = "\n".join([needed, *dev_dependencies])
    known = {name: (pattern, name in _TOOLING) for name, pattern in _FRAMEWORKS.items()}
    known = {t.name: (t.dependency, t.is_tooling) for t in all_triggers().values() if t.dependency} | known
    found = [
        (is_tooling, listed.start(), name)
        for name, (pattern, is_tooling) in known.items()
        if (listed := re.search(f"(?im)^({pattern})$", everything if is_tooling else needed))
    ]
    return [name for *_, name in sorted(found)]
