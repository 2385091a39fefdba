import json
import os
import random

import pytest

from lodemap.errors import UsageError
from lodemap.operations.orient.codemap import map_at_once
from lodemap.operations.results import plain

SHOP = '''
    --- README.md
    # Shop
    Shop sells things to people over the web.
    --- LICENSE
    --- AGENTS.md
    --- .github/workflows/ci.yml
    --- pyproject.toml
    [project]
    name = "shop"
    dependencies = ["flask", "requests"]
    scripts = { shop = "shop.cli:main" }
    [tool.pytest.ini_options]
    [tool.ruff]
    --- shop/cli.py
    from shop.orders.cart import Cart
    def main():
        Cart()
    --- shop/orders/__init__.py
    """Carts and checkout. More follows."""
    --- shop/orders/cart.py
    from shop.stock.items import Item
    class Cart:
        item: Item
    --- shop/stock/items.py
    class Item: ...
    --- tests/test_cart.py
    --- tests/fixtures/package.json
    {"dependencies": {"express": "4"}}
'''


def test_the_map_says_what_a_newcomer_needs(make_project):
    assert make_project(SHOP).text("onboard").splitlines() == [
        "# shop",
        "Shop sells things to people over the web.",
        "",
        "- 11 files; source files: python 5",
        "- package managers: pip",
        "- frameworks: Flask",
        "- dependencies: flask, requests",
        "",
        "## Folders",
        "- shop/orders/ (2 files, source): Carts and checkout.",
        "- shop/stock/ (1 file, source): Item",
        "- tests/ (2 files, tests)",
        "",
        "## Entry points",
        "- shop/cli.py:2: program shop",
        "",
        "## Commands",
        "- setup: `pip install -e .`",
        "- test: `pytest`",
        "- lint: `ruff check`",
        "",
        "## Conventions",
        "- agent instructions: AGENTS.md",
        "- lint and format: pyproject.toml (ruff)",
        "",
        "## Key files",
        "- readme: README.md",
        "- licence: LICENSE",
        "- CI: .github/workflows/ci.yml",
        "",
        "## Central symbols",
        "- Cart shop/orders/cart.py:2, used by 1 file",
        "- Item shop/stock/items.py:1, used by 1 file",
    ]


def test_a_monorepo_has_each_ecosystems_commands_from_its_own_folder(make_project):
    codemap = make_project("""
        --- package.json
        {"name": "root", "scripts": {"test": "turbo test"}, "dependencies": {"turbo": "2"}}
        --- pnpm-workspace.yaml
        packages: ["packages/*"]
        --- packages/ui/package.json
        {"name": "ui", "description": "Buttons", "dependencies": {"react": "19"}, "scripts": {"test": "vitest"}}
        --- packages/ui/src/index.js
        --- packages/web/package.json
        {"name": "web", "dependencies": {"ui": "workspace:*"}, "scripts": {"dev": "vite"}}
        --- packages/web/src/app.js
        --- back end/go.mod
        module example.com/api
        require github.com/gin-gonic/gin v1.9.0
    """).api.map()
    assert (codemap.name, codemap.workspaces) == ("project", ["packages/*"])
    assert codemap.dependencies == ["react", "github.com/gin-gonic/gin"]
    assert codemap.frameworks == ["React", "Gin"]
    assert codemap.commands["test"] == ["pnpm run test", "cd 'back end' && go test ./..."]
    assert codemap.commands["run"] == ["cd packages/web && pnpm run dev"]
    assert codemap.folders[:2] == [("packages/ui/", 2, "source", "Buttons"), ("packages/web/", 2, "source", "")]


def test_a_broken_manifest_is_named_and_the_rest_appears(make_project):
    project = make_project(SHOP)
    project.write({"package.json": "{", "pom.xml": "<project>"})
    codemap = project.api.map()
    assert [note.partition(":")[0] for note in codemap.notes] == [
        "pom.xml could not be read",
        "package.json could not be read",
    ]
    assert codemap.dependencies == ["flask", "requests"]


def test_a_manifest_is_never_run(make_project):
    project = make_project()
    project.write({"setup.py": f"open({str(project.root / 'ran')!r}, 'w')\nsetup(name='careful')\n"})
    assert project.api.map().name == "careful"
    assert os.listdir(project.root) == ["setup.py"]


def test_a_bom_changes_nothing(make_project):
    project = make_project(SHOP)
    clean = project.api.map()
    for name in ("pyproject.toml", "README.md"):
        project.write({name: b"\xef\xbb\xbf" + (project.root / name).read_bytes().replace(b"\n", b"\r\n")})
    assert project.api.map() == clean


def stored_answers(project):
    return {entry.name: entry.inode() for entry in os.scandir(os.path.join(project.session().index.folder, "answers"))}


def test_the_map_is_stored_until_something_that_it_read_changes(make_project):
    project = make_project(SHOP)
    project.api.map()
    first = stored_answers(project)
    project.write({"LICENSE": "never read"})
    project.api.map()
    assert stored_answers(project) == first
    project.api.map(refresh=True)
    assert stored_answers(project) != first
    project.write({"README.md": "# Shop\nShop now rents things to people as well.\n"})
    assert project.api.map().description == "Shop now rents things to people as well."
    project.write({"shop/stock/more.py": "from shop.stock.items import Item\n"})
    assert project.api.map().central_symbols[1] == ("Item", "shop/stock/items.py", 1, 2)


def test_a_damaged_stored_map_is_made_again(make_project):
    project = make_project(SHOP)
    first = project.api.map()
    for entry in os.scandir(os.path.join(project.session().index.folder, "answers")):
        os.truncate(entry.path, 200)
    assert project.api.map() == first


def test_hooks_get_a_map_without_building_an_index(make_project):
    project = make_project(SHOP)
    early = map_at_once(project.session())
    assert not project.session().index.exists()
    assert (early.commands["test"], early.central_symbols) == (["pytest"], [])
    assert project.api.map() == map_at_once(project.session())


@pytest.mark.parametrize("seed", range(3))
def test_the_map_fits_its_budget_in_both_forms_and_counts_what_it_cut(make_project, seed):
    chance = random.Random(seed)
    files = {"README.md": "Long words. " * 200}
    for number in range(120):
        name = f"p{number}" + "é" * chance.randrange(40)
        files[f"packages/{name}/package.json"] = json.dumps({"description": name * 9, "dependencies": {name: "1"}})
        files[f"packages/{name}/a.py"] = ""
    project = make_project(files)
    for budget in (1500, chance.randrange(1500, 6000), 6000):
        codemap = project.api.map(max_chars=budget)
        assert 0.8 * budget < len(json.dumps(plain(codemap), ensure_ascii=False)) < budget
        assert len(project.text("map", "--max-chars", budget)) <= budget
        assert len(codemap.folders) + codemap.omitted["folders"] == 120


def test_too_small_a_budget_is_refused(make_project):
    with pytest.raises(UsageError, match="at least 1500 characters"):
        make_project(SHOP).api.map(max_chars=100)


def test_an_empty_project_has_a_map(make_project):
    assert make_project().text("map") == "# project\n\n- 0 files\n"
