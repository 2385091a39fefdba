"""Every example in the README and the manual runs, a page at a time and in order, in a small repository.

An `sh` or `python` block must succeed, and print the `text` block that directly follows it, if there is one. A
`console` block holds commands after `$ ` and what they print. A block that needs another program, a download or another
project is preceded by a line `<!-- not run: REASON -->`.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import not_on_windows

CHECKOUT = Path(__file__).parents[1]
BLOCK = re.compile(
    r"^(?P<excuse><!-- not run: \S.* -->\n)?```(?P<kind>sh|console|python)\n(?P<code>(?s:.*?))^```\n"
    r"(?:\n```text\n(?P<output>(?s:.*?))^```\n)?",
    re.MULTILINE,
)
SHOP = """
    --- .gitignore
    code/
    --- shop.py
    class Cart:
        def __init__(self, prices):
            self.prices = prices

        def total(self):
            return sum(self.prices)


    def checkout(cart: Cart):
        return cart.total()
    --- auth.py
    def make_password(password):
        return hash(password)


    def authenticate(password, stored):
        return make_password(password) == stored
    --- test_shop.py
    from shop import Cart, checkout


    def test_checkout():
        assert checkout(Cart([1, 2])) == 3
"""


def examples(page):
    """Each command to run, with what it should print if the page says."""
    for block in BLOCK.finditer(page.read_text("utf-8")):
        if block["excuse"]:
            continue
        if block["kind"] == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block["code"], re.MULTILINE):
                yield "sh", command, output
        else:
            yield block["kind"], block["code"], block["output"]


PAGES = [page for page in (CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))) if any(examples(page))]


@not_on_windows("the examples are for bash")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, make_project, tmp_path):
    project = make_project(SHOP, git=True)
    cart = "from prices import total\ndef checkout():\n    total()\n"
    make_project({"prices.py": "def total(): ...\n", "cart.py": cart}, git=True, name="project/code/shop")
    make_project({"other.py": "def total(): ...\n"}, git=True, name="project/code/till")
    # A home of its own, since examples install into agents and change settings.
    (home := tmp_path / "home" / ".codex").mkdir(parents=True)
    programs = [Path(sys.executable).parent, Path(shutil.which("git")).parent, os.defpath]
    env = {"HOME": str(home.parent), "PATH": os.pathsep.join(map(str, programs)), "HF_HUB_OFFLINE": "1"}
    for kind, code, output in examples(page):
        (script := tmp_path / "example").write_text(code, "utf-8")
        command = [sys.executable, script] if kind == "python" else ["bash", "-eo", "pipefail", script]
        done = subprocess.run(command, cwd=project.root, env=env, input="", capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{code}\n{done.stdout}{done.stderr}"
        assert output in (None, done.stdout), f"{code}\n{done.stdout}"
