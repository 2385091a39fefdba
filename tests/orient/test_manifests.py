import random

import pytest
from fuzzing import spoil

from lodemap.files.tree import Tree
from lodemap.manifests import _READERS, _key, read_manifests
from lodemap.operations.orient.inputs import survey_of
from lodemap.orient.codemap import build_codemap
from lodemap.orient.readme import introduction

ROUNDS = 40
WORKFLOW = "on: [push]\njobs:\n  test:\n    steps:\n      - run: pytest\n      - {run: {command: 'ruff check'}}\n"


def read(path, text, *beside):
    files = {path: text, **dict.fromkeys(beside, "")}
    manifests, problems = read_manifests(Tree(files, files.get), [path])
    assert problems == []
    return manifests[0]


# The text of each manifest, the files beside it, and what it must be found to say.
CASES = {
    "pyproject.toml": (
        """
[project]
name = "shop"
description = "Sells things"
dependencies = ["django>=5", "requests[socks] ; os_name == 'nt'"]
scripts = { shop = "shop.cli:run" }
[dependency-groups]
dev = ["pytest", { include-group = "docs" }]
[build-system]
[tool.ruff]
""",
        ["uv.lock", "src/shop/cli.py"],
        {
            "manager": "uv",
            "name": "shop",
            "description": "Sells things",
            "dependencies": ["django", "requests"],
            "programs": {"shop": "src/shop/cli.py#run"},
            "commands": [
                ("setup", "uv sync"),
                ("build", "uv build"),
                ("test", "uv run pytest"),
                ("lint", "uv run ruff check"),
            ],
        },
    ),
    "Package.swift": (
        'let package = Package(name: "Shop", dependencies: [.package(url: "https://example.com/a/vapor.git")],\n'
        '    targets: [.testTarget(name: "ShopTests")])',
        [],
        {"name": "Shop", "dependencies": ["vapor"], "commands": [("build", "swift build"), ("test", "swift test")]},
    ),
    "mix.exs": (
        'def project, do: [app: :shop]\ndefp deps do\n[\n{:phoenix, "~> 1.7"},\n{:credo, "~> 1", only: :dev}\n]\nend',
        [],
        {"manager": "Mix", "name": "shop", "dependencies": ["phoenix"], "dev_dependencies": ["credo"]},
    ),
    "pubspec.yaml": (
        "name: shop\ndependencies:\n  flutter:\n    sdk: flutter\n",
        ["lib/shop.dart"],
        {"library": "lib/shop.dart", "commands": [("setup", "flutter pub get"), ("lint", "flutter analyze")]},
    ),
    "app/pubspec.yaml": (
        "name: till\npublish_to: none\ndependencies:\n  flutter:\ndev_dependencies:\n  build_runner: any\n",
        ["app/lib/main.dart", "app/bin/seed.dart"],
        {
            "is_private": True,
            "programs": {"Flutter application till": "app/lib/main.dart", "seed": "app/bin/seed.dart"},
            "commands": [
                ("setup", "flutter pub get"),
                ("build", "dart run build_runner build"),
                ("lint", "flutter analyze"),
                ("run", "flutter run"),
            ],
        },
    ),
    "build.zig": (
        'const step = b.step("test", "Run the tests");',
        [],
        {"commands": [("build", "zig build"), ("test", "zig build test")]},
    ),
    "dune-project": ("(lang dune 3.0)\n(name shop)\n", [], {"manager": "dune", "name": "shop"}),
    "shop.cabal": (
        "Name: shop\nSynopsis: Sells things\ntest-suite unit\n",
        ["stack.yaml"],
        {"description": "Sells things", "commands": [("build", "stack build"), ("test", "stack test")]},
    ),
    "Project.toml": (
        'name = "Shop"\n[deps]\nDates = "ade2"\n',
        ["src/Shop.jl"],
        {"dependencies": ["Dates"], "library": "src/Shop.jl", "commands": []},
    ),
    "poetry/pyproject.toml": (
        '[tool.poetry]\nname = "p"\n[tool.poetry.dependencies]\npython = "^3.11"\nflask = "*"\n',
        [],
        {"manager": "poetry", "name": "p", "dependencies": ["flask"]},
    ),
    "setup.py": (
        'from setuptools import setup\nsetup(name="old", version=compute(), install_requires=["six>=1"])\n',
        [],
        {"name": "old", "dependencies": ["six"]},
    ),
    "setup.cfg": (
        "[metadata]\nname = cfg\n[options]\ninstall_requires =\n  attrs>=20\n[flake8]\n",
        [],
        {"name": "cfg", "dependencies": ["attrs"], "tools": ["flake8"]},
    ),
    "requirements.txt": (
        "# pinned\nflask==3.0\n-r more.txt\ngit+https://me:secret@example.com/x.git\nrq\n",
        [],
        {"dependencies": ["flask", "rq"]},
    ),
    "package.json": (
        """{ // comments and a trailing comma
  "name": "@acme/tool", "bin": "./dist/cli.js", "exports": {".": {"import": "./dist/index.mjs"}},
  "workspaces": {"packages": ["packages/*"]}, "dependencies": {"express": "4"},
  "scripts": {"test:unit": "x", "test": "x", "prepare": "x", "build; rm -rf x": "x"},
}""",
        ["yarn.lock", "src/cli.ts", "src/index.ts"],
        {
            "manager": "yarn",
            "members": ["packages/*"],
            "programs": {"tool": "src/cli.ts"},
            "library": "src/index.ts",
            "commands": [("setup", "yarn install"), ("test", "yarn run test"), ("test", "yarn run test:unit")],
        },
    ),
    "pnpm-workspace.yaml": ("packages:\n  - 'apps/*'\n", [], {"manager": "pnpm", "members": ["apps/*"]}),
    "go.mod": (
        "module example.com/app\n\nrequire a.io/one v1.0.0\nrequire (\n\tb.io/two v2.0.0\n\tc.io/3 v1 // indirect\n)\n",
        [],
        {"name": "example.com/app", "dependencies": ["a.io/one", "b.io/two"]},
    ),
    "go.work": ("go 1.22\nuse (\n\t./api\n\t./cli // tools\n)\n", [], {"members": ["./api", "./cli"]}),
    "Cargo.toml": (
        '[package]\nname = "rg"\ndescription.workspace = true\n[dependencies]\naxum = "0.7"\n'
        '[workspace]\nmembers = ["crates/*"]\n',
        ["src/main.rs"],
        {"description": "", "dependencies": ["axum"], "members": ["crates/*"], "programs": {"rg": "src/main.rs"}},
    ),
    "pom.xml": (
        """<project xmlns="http://maven.apache.org/POM/4.0.0">
  <parent><artifactId>parent</artifactId></parent><artifactId>clinic</artifactId>
  <modules><module>core</module></modules>
  <dependencies>
    <dependency><groupId>g</groupId><artifactId>web</artifactId></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><scope>test</scope></dependency>
  </dependencies></project>""",
        ["mvnw"],
        {
            "name": "clinic",
            "members": ["core"],
            "dependencies": ["g:web"],
            "dev_dependencies": ["junit:junit"],
            "commands": [("build", "./mvnw package"), ("test", "./mvnw test")],
        },
    ),
    "settings.gradle.kts": (
        'rootProject.name = "k"\ninclude(":app", ":lib:core")\n// include(":gone")\n',
        [],
        {"name": "k", "members": ["app", "lib/core"]},
    ),
    "build.gradle.kts": (
        'dependencies {\n  implementation("io.ktor:ktor-core:2.0")\n  testImplementation("junit:junit:4")\n}\n',
        [],
        {"dependencies": ["io.ktor:ktor-core"], "dev_dependencies": ["junit:junit"]},
    ),
    "build.sbt": (
        'name := "s"\nlibraryDependencies ++= Seq(\n"a" %% "cats" % "2",\n"org.scalatest" %% "scalatest" % "3" % Test)',
        [],
        {"name": "s", "dependencies": ["a:cats"], "dev_dependencies": ["org.scalatest:scalatest"]},
    ),
    "My App.sln": (
        'Project("{1}") = "Web", "src\\Web\\Web.csproj", "{2}"\n',
        [],
        {
            "members": ["src/Web"],
            "commands": [("build", "dotnet build 'My App.sln'"), ("test", "dotnet test 'My App.sln'")],
        },
    ),
    "Web.csproj": (
        '<Project Sdk="Microsoft.NET.Sdk.Web"><ItemGroup><PackageReference Include="Dapper"/></ItemGroup></Project>',
        ["Program.cs"],
        {"dependencies": ["Dapper", "Microsoft.AspNetCore.App"], "programs": {"Web": "Program.cs"}},
    ),
    "composer.json": (
        '{"name": "a/b", "require": {"php": "8", "laravel/framework": "11"}, "require-dev": {"phpunit/phpunit": "1"}}',
        [],
        {
            "dependencies": ["laravel/framework"],
            "commands": [("setup", "composer install"), ("test", "vendor/bin/phpunit")],
        },
    ),
    "Gemfile": (
        'gem "rails"\n# gem "gone"\ngroup :development, :test do\n  gem "rspec-rails"\nend\ngem "puma"\n',
        [],
        {"dependencies": ["rails", "puma"], "dev_dependencies": ["rspec-rails"]},
    ),
    "liquid.gemspec": (
        's.name = "liquid"\ns.summary = "It\'s a template engine"\ns.add_dependency("strscan")\n',
        ["lib/liquid.rb"],
        {"description": "It's a template engine", "dependencies": ["strscan"], "library": "lib/liquid.rb"},
    ),
    "CMakeLists.txt": (
        'project(db VERSION 1 DESCRIPTION "A store")\nfind_package(Threads)\n# find_package(Gone)\nenable_testing()\n',
        [],
        {
            "name": "db",
            "description": "A store",
            "dependencies": ["Threads"],
            "commands": [("build", "cmake -B build && cmake --build build"), ("test", "ctest --test-dir build")],
        },
    ),
    "meson.build": ("project('m', 'c')\nz = dependency('zlib')\n", [], {"name": "m", "dependencies": ["zlib"]}),
    "Makefile": (
        "CC := gcc\ntest_flags := -v\nall: main\ncheck: all\n\t./run\nclean:\n",
        [],
        {"commands": [("build", "make all"), ("test", "make check")]},
    ),
    "Taskfile.yml": ("version: '3'\ntasks:\n  test:\n    cmds: [go test]\n", [], {"commands": [("test", "task test")]}),
    "Pipfile": (
        '[packages]\nflask = "*"\n[dev-packages]\npytest = {version = "8"}\n[scripts]\ntest = "pytest"\n',
        [],
        {"manager": "pipenv", "dependencies": ["flask"], "dev_dependencies": ["pytest"]},
    ),
    "tox.ini": (
        "[testenv]\ncommands = pytest\n[testenv:lint]\ndeps = ruff\n",
        [],
        {"commands": [("test", "tox"), ("lint", "tox -e lint")]},
    ),
    "noxfile.py": ('@nox.session(python=["3"])\ndef tests(s): ...\n', [], {"commands": [("test", "nox -s tests")]}),
    "manage.py": ("execute_from_command_line(sys.argv)\n", [], {"programs": {"manage.py": "manage.py"}}),
    "Rakefile": (
        "Rake::TestTask.new(:test)\ntask :lint\n",
        [],
        {"commands": [("test", "rake test"), ("lint", "rake lint")]},
    ),
    "configure.ac": ("AC_INIT([hello], [1.0])\nAM_INIT_AUTOMAKE\n", [], {"manager": "Autotools", "name": "hello"}),
    "MODULE.bazel": (
        'module(name = "app")\nbazel_dep(name = "abseil-cpp")\n',
        [],
        {"name": "app", "dependencies": ["abseil-cpp"]},
    ),
    "vcpkg.json": ('{"name": "app", "dependencies": ["fmt", {"name": "zlib"}]}', [], {"dependencies": ["fmt", "zlib"]}),
    "conanfile.txt": ("[requires]\nzlib/1.3\n", [], {"manager": "Conan", "dependencies": ["zlib"]}),
    "deno.json": (
        '{"name": "@a/b", "exports": {".": "./mod.ts"}, "imports": {"hono": "jsr:hono"}, "tasks": {"dev": "x"}}',
        ["mod.ts"],
        {"name": "@a/b", "library": "mod.ts", "dependencies": ["hono"]},
    ),
    "justfile": ("test := 'x'\nlint *args:\n  ruff\n", [], {"commands": [("lint", "just lint")]}),
}


@pytest.mark.parametrize("path", CASES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_manifest_says_what_it_holds(path, ending):
    text, beside, expected = CASES[path]
    manifest = read(path, text.replace("\n", ending), *beside)
    assert {field: getattr(manifest, field) for field in expected} == expected


def test_a_gradle_alias_is_looked_up_among_the_catalogues_libraries():
    files = {
        "build.gradle": "dependencies {\n  api libs.okhttp.client\n}\n",
        "gradle/libs.versions.toml": '[versions]\nokhttp-client = "5"\n[libraries]\nokhttp-client = "sq:okhttp:5"\n',
    }
    assert read_manifests(Tree(files, files.get), ["build.gradle"])[0][0].dependencies == ["sq:okhttp"]


def test_fields_of_the_wrong_type_are_passed_over():
    manifest = read("package.json", '{"name": 3, "dependencies": ["x"], "scripts": "no", "bin": {"a": null}}')
    assert (manifest.name, manifest.dependencies, manifest.programs) == ("", [], {})


def test_every_reader_has_a_case():
    assert {_READERS[_key(path)] for path in CASES} == set(_READERS.values())


@pytest.mark.parametrize("path", CASES)
def test_a_damaged_manifest_is_either_read_or_named(path):
    chance = random.Random(path)
    text, beside, _ = CASES[path]
    for _ in range(ROUNDS):
        files = {**dict.fromkeys(beside, b""), path: spoil(text.encode(), chance)}
        survey = survey_of(files, files.get)
        codemap = build_codemap(survey, "project", None, None)
        unread = [note.partition(" could not be read")[0] for note in codemap.notes]
        assert [*(manifest.path for manifest in survey.manifests), *unread].count(path) == 1, files[path]
        assert not any("a fault in lodemap" in note for note in codemap.notes), files[path]


def test_a_fault_in_a_reader_costs_only_its_own_manifest(monkeypatch):
    monkeypatch.setitem(_READERS, "Makefile", lambda manifest, text, tree: [][0])
    files = {"Makefile": "", "package.json": "{}"}
    manifests, problems = read_manifests(Tree(files, files.get), files)
    assert [manifest.path for manifest in manifests] == ["package.json"]
    assert problems == ["Makefile could not be read: a fault in lodemap (IndexError)"]


def test_questions_are_answered_whatever_state_the_manifests_are_in(make_project):
    chance = random.Random(0)
    project = make_project({"app.py": "def main():\n    work()\ndef work(): ...\ndef _idle(): ...\n"})
    texts = {path: text for path, (text, _, _) in CASES.items()} | {".github/workflows/ci.yml": WORKFLOW}
    for _ in range(ROUNDS // 10):
        project.write({path: spoil(text.encode(), chance) for path, text in texts.items()})
        for question in (["map"], ["map", "--json"], ["architecture"], ["tour"], ["tour", "ci"], ["routes"]):
            assert project.text(*question).encode()
        assert "idle" in project.text("unused")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "# T [![ci](a.svg)](b)\n\n[![x](y)](z)\n\nA **fast** tool for [many](u) kinds of jobs.\n",
            "A fast tool for many kinds of jobs.",
        ),
        (
            "====\nT\n====\n\n.. image:: x\n\nA web framework for\nperfectionists.\n",
            "A web framework for perfectionists.",
        ),
        (
            "<h1>T</h1>\n\n## Contents\n\n- [a](#a)\n\n## About\n\nIt sends &amp; receives your messages.\n",
            "It sends & receives your messages.",
        ),
        ("# T\n\n## Install\n\nDownload the archive and unpack it somewhere.\n", ""),
    ],
)
def test_a_readme_is_quoted_only_where_it_introduces_the_project(text, expected):
    assert introduction(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        '<p align="center">Shop is a tool that sells many things.</p>\n<p><a href="x">Releases</a> Powered by</p>',
        "Shop is a tool that sells many things:\n\n![picture](x.png)\n\nThe goals of this whole project are\n",
        "<sup>Special thanks to:</sup>\n<b>Till, a fine cash register</b>\n\nShop is a tool that sells many things.",
    ],
)
def test_an_introduction_ends_with_its_paragraph(text):
    assert introduction(text) == "Shop is a tool that sells many things."


def test_a_workspace_that_lists_its_own_folder_has_a_package_there():
    files = {"package.json": b'{"dependencies": {"vue": "3"}}', "pnpm-workspace.yaml": b"packages: ['.']\n"}
    assert survey_of(files, files.get).dependencies() == ["vue"]


def test_the_root_of_a_workspace_is_a_package_if_it_has_most_of_the_product():
    files = {
        "package.json": b'{"workspaces": ["ui"], "dependencies": {"vue": "3"}}',
        "ui/package.json": b'{"dependencies": {"astro": "5"}}',
        "ui/a.js": b"",
    }
    assert survey_of(files, files.get).dependencies() == ["astro"]
    files |= {"app/a.js": b"", "app/b.js": b""}
    assert sorted(survey_of(files, files.get).dependencies()) == ["astro", "vue"]
