"""Installs lodemap as users do, and runs it far from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import Project

CHECKOUT = Path(__file__).parents[2]

# Loaded by every Python process of the environment, workers too. It holds where network namespaces are not allowed.
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(97)

sys.addaudithook(refuse)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def state_of(root):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in (root, *root.rglob("*"))}


@pytest.fixture
def clone(tmp_path):
    """A repository of the checkout's files as they are now, committed or not."""
    copy = Project(tmp_path / "clone")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0")
    copy.write({name: (CHECKOUT / name).read_bytes() for name in listed if (CHECKOUT / name).is_file()})
    copy.git("init", "-q")
    copy.commit()
    return copy.root


@pytest.mark.external
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_clean_install_answers_offline_and_leaves_the_repository_alone(origin, clone, make_project, tmp_path):
    requirement = f"lodemap @ git+{clone.as_uri()}"
    if origin == "wheel":
        run("uv", "build", "--out-dir", tmp_path / "dist", cwd=clone)  # by way of the source distribution
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    environment = tmp_path / "environment"
    run("uv", "venv", "--python", sys.executable, environment, cwd=tmp_path)
    run("uv", "pip", "install", "--python", environment, requirement, cwd=tmp_path)
    shutil.rmtree(clone)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "no_network.py").write_text(NO_NETWORK)
    (packages / "no_network.pth").write_text("import no_network\n")
    env = {"PATH": os.defpath, "HOME": str(tmp_path / "home")}
    probe = [environment / "bin" / "python", "-c", "import socket; socket.getaddrinfo('127.0.0.1', 0)"]
    assert subprocess.run(probe, env=env).returncode == 97

    project = make_project(
        """
        --- prices.py
        def total(items):
            return sum(items)
        --- decoy.py
        def other(total):
            total()
        --- cart.py
        from prices import total as add_up
        def checkout():
            return add_up([1])
        """,
        git=True,
    )
    before = state_of(project.root)
    text = run(environment / "bin" / "lodemap", "-C", project.root, "explore", "total", cwd=tmp_path, env=env)
    assert "prices.py:1" in text
    assert "checkout: return add_up([1])" in text
    assert "decoy.py" not in text
    assert state_of(project.root) == before
