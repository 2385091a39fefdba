"""A file system that is really full: a small tmpfs, in a mount namespace of the test's own."""

import json
import shutil
import subprocess
import sys

import pytest

PRIVATE = ["unshare", "--map-root-user", "--mount"]
ON_A_SMALL_DISK = [*PRIVATE, "sh", "-c", 'mount -t tmpfs -o size=2m tmpfs "$0" && exec "$@"']

# For each amount of room: what a process that stays and a new one say on the full disk, and once there is room again.
FILLING = """
import json, os, shutil, subprocess, sys
import lodemap

disk, root, start = sys.argv[1:]
filler = os.path.join(disk, "filler")

def write(word):
    for number in range(40):
        with open(os.path.join(root, f"m{number}.py"), "w") as file:
            names = "".join(f"{word}_{number}_{n} = {n}\\n" for n in range(60))
            file.write(f"from base import f\\ndef {word}():\\n    f()\\n{names}")

def answers(project):
    try:
        staying = sorted({row.within for row in project.callers("f", limit=99).results})
    except lodemap.LodemapError as error:
        staying = str(error)
    command = [sys.executable, "-m", "lodemap", "-C", root, "callers", "f", "--limit", "99", "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    new = sorted({row["within"] for row in json.loads(done.stdout)["results"]}) if done.stdout else done.stderr
    return [staying, new, done.returncode]

for room in (0, 8_000, 40_000, 70_000):
    shutil.rmtree(os.environ["LODEMAP_HOME"], ignore_errors=True)
    with lodemap.open(root) as project:
        if start == "indexed":
            write("old")
            project.index()
        write("new")
        free = shutil.disk_usage(disk).free
        with open(filler, "wb") as file:
            file.write(bytes(free - room))
        full = answers(project)
        os.remove(filler)
        print(json.dumps([full, answers(project), project.status(verify=True).faults]))
"""


@pytest.mark.parametrize("start", ["empty", "indexed"])
def test_a_full_disk_gets_a_clear_error_and_room_mends_it(make_project, lodemap_home, monkeypatch, start):
    mounted = [*ON_A_SMALL_DISK, str(lodemap_home)]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("mounting in a private namespace is not permitted here")
    monkeypatch.setenv("LODEMAP_HOME", str(lodemap_home / "home"))
    project = make_project({"base.py": "def f(): pass\n"})
    command = [*mounted, sys.executable, "-c", FILLING, str(lodemap_home), str(project.root), start]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    rounds = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(rounds) == 4
    for (staying, new, exit_code), later, faults in rounds:
        assert staying.startswith(("can't use the index", "can't write")), staying
        assert new.startswith(("lodemap: can't use the index", "lodemap: can't write")), new
        assert (exit_code, new.count("\n")) == (1, 1)
        assert (later, faults) == ([["new"], ["new"], 0], [])
