"""Whatever happens to a process, the disk or the index, the next answer is right."""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support import LODEMAP

from lodemap.indexing import layout
from lodemap.indexing.index import Index
from lodemap.store.database import WAL_LIMIT, DamagedIndex

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="signals, limits and capabilities")


def database_of(project):
    return Path(layout.database_in(layout.version_folder(str(project.root))))


def built(project):
    with closing(Index(str(project.root))) as index:
        index.sync()
    execute(database_of(project), "PRAGMA wal_checkpoint(TRUNCATE)")
    return database_of(project)


def python(code, *arguments, **options):
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], text=True, **options)


KILLED_WRITER = """
import os, sys
from lodemap.indexing import intake
from lodemap.indexing.index import Index
from lodemap.languages.loading import lowering_of

lowering_of("python")
intake._COMMIT_BYTES = 2000
for line in sys.stdin:
    if (pid := os.fork()) == 0:
        Index(sys.argv[1]).sync(force=line == "force\\n")
        os._exit(0)
    print(pid, flush=True)
    sys.stdin.readline()
    print(os.waitpid(pid, 0)[1], flush=True)
"""


@linux_only
def test_fifty_kills_at_random_moments(make_project, open_index, contents, fresh, many_files):
    project, chance = make_project(), random.Random(9)
    versions = [{**many_files(24, salt), "go.mod": salt} for salt in "ab"]
    expected = []
    for files in versions:
        project.write(files)
        expected.append(fresh(project))
    with python(KILLED_WRITER, project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:

        def tell(line):
            print(line, file=parent.stdin, flush=True)
            return int(parent.stdout.readline())

        started = time.monotonic()
        tell("force")
        assert tell("reap") == 0
        duration, kills, turn = time.monotonic() - started, 0, 0
        while kills < 50:
            turn += 1
            project.write(versions[turn % 2])
            pid = tell(chance.choice(["force", "force", "update"]))
            time.sleep(chance.uniform(0, duration))
            os.kill(pid, signal.SIGKILL)
            killed = tell("reap") == signal.SIGKILL
            kills += killed
            duration *= 1.03 if killed else 0.9  # keeps the kills spread over the whole of the work
            with closing(Index(str(project.root))) as index:
                assert contents(index) == expected[turn % 2], turn


@linux_only
def test_workers_end_with_a_killed_parent(make_project, many_files):
    project = make_project(many_files())
    code = "import sys, lodemap.indexing.index as i; i.Index(sys.argv[1]).sync(lambda *_: (print(flush=True), input()))"
    with python(code, project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children()
        parent.kill()
    assert workers
    deadline = time.monotonic() + 20
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@linux_only
@pytest.mark.parametrize("room", [0, 20_000, 50_000, 100_000])
def test_a_full_disk_gets_a_clear_error_and_harms_nothing(make_project, open_index, contents, fresh, many_files, room):
    import resource

    def limit():  # writes past it fail, as they do on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    project = make_project({"a.py": "a = 1\n"})
    if room > 20_000:
        built(project)
    project.write(many_files(120))
    command = [*LODEMAP, "-C", project.root, "index"]
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, preexec_fn=limit, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(("lodemap: can't use the index", "lodemap: can't write")), done.stderr
    assert contents(open_index(project)) == fresh(project)


def overwrite(file, at, data):
    with open(file, "r+b") as opened:
        opened.seek(at)
        opened.write(data)


def execute(file, statement):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(statement)


DAMAGE = {
    "emptied": lambda file: os.truncate(file, 0),
    "truncated": lambda file: os.truncate(file, file.stat().st_size // 2),
    "not a database": lambda file: overwrite(file, 0, b"garbage" * 20),
    "pages zeroed": lambda file: overwrite(file, 4096, bytes(file.stat().st_size - 4096)),
    "table missing": lambda file: execute(file, "DROP TABLE log"),
    "log garbled": lambda file: execute(file, "UPDATE log SET change = zeroblob(99)"),
    "deleted": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_rebuilt(make_project, open_index, contents, fresh, damage):
    project = make_project({"a.py": "def a(): pass\n"})
    DAMAGE[damage](built(project))
    assert contents(open_index(project)) == fresh(project)


def test_any_one_page_may_be_lost(make_project):
    project = make_project({f"m{n}.py": f"from m0 import f0\ndef f{n}():\n    f0()\n" for n in range(20)})
    file, chance = built(project), random.Random(3)
    whole, expected = file.read_bytes(), project.text("callers", "f0")
    assert expected.startswith("20 call sites")
    for start in range(0, len(whole), 4096):
        for page in (bytes(4096), chance.randbytes(4096)):
            layout.clear(str(file.parent))
            file.write_bytes(whole[:start] + page + whole[start + 4096 :])
            assert project.text("callers", "f0") == expected, start


def test_a_damaged_database_that_cannot_be_removed_is_left_behind(make_project, open_index, monkeypatch):
    def refuse(path):  # as Windows does for a file that is open
        raise PermissionError(path)

    project = make_project({"a.py": "def a(): pass\n"})
    execute(built(project), "UPDATE log SET change = zeroblob(9)")
    monkeypatch.setattr(os, "remove", refuse)
    index = open_index(project)
    assert index.sync().parsed == 1
    assert index.snapshot().keys("=") == ["=a"]


@pytest.mark.parametrize(
    "statement", ["UPDATE contents SET facts = zeroblob(9)", "DELETE FROM contents", "DELETE FROM postings_data"]
)
def test_damage_that_a_question_meets_is_mended_for_that_question(make_project, open_index, statement):
    project = make_project({"a.py": "def a(): pass\n"})
    execute(built(project), statement)
    snapshot = open_index(project).snapshot()
    with pytest.raises(DamagedIndex):
        snapshot.facts(snapshot.files_with("=a")[0])
    execute(built(project), statement)
    assert project.json("def", "a")["results"][0]["path"] == "a.py"


def test_another_version_has_its_own_index_and_old_ones_go(make_project, open_index, monkeypatch):
    project = make_project({"a.py": "a = 1\n"})
    for number, version in enumerate(("one", "two", "three")):
        monkeypatch.setattr(layout, "version", lambda version=version: version)
        index = open_index(project)
        assert index.sync().parsed == 1
        index.close()
        os.utime(index.folder, (number, number))
    assert [name for name in layout.names_in(index.project_folder) if name.startswith("v-")] == ["v-three", "v-two"]


def test_the_version_follows_the_code_in_a_checkout_and_in_an_installation(tmp_path, monkeypatch):
    source = Path(layout.__file__).parents[1]
    package = shutil.copytree(source, tmp_path / "lodemap", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(layout, "__file__", str(package / "indexing/layout.py"))
    monkeypatch.setattr(layout, "code_version", layout.code_version.__wrapped__)
    version = layout.version.__wrapped__
    first = version()
    (package / "surfaces/more.py").touch()
    assert version() == first
    (package / "syntax/keys.py").write_text("")
    versions = {first, version()}
    (record := tmp_path / "lodemap-1.0.dist-info/RECORD").parent.mkdir()
    for hashes in ("one", "two"):
        record.write_text(hashes)
        versions.add(version())
    assert len(versions) == 4


def test_a_server_follows_a_rebuild_by_another_process(make_project, open_index):
    project = make_project({"a.py": "a = 1\n"})
    server = open_index(project)
    before = server.snapshot()
    lasting, derived = Path(server.lasting_folder, "vectors"), Path(server.folder, "search.db")
    lasting.parent.mkdir()
    lasting.touch()
    derived.touch()
    project.write({"a.py": "b = 1\n"})
    assert open_index(project).sync(force=True).parsed == 1
    assert (lasting.exists(), derived.exists()) == (True, False)
    assert (before.keys("="), server.snapshot().keys("=")) == (["=a"], ["=b"])


def without_privileges():
    """Makes file permissions bind root too, in the program that is started next."""
    import ctypes

    for capability in (1, 2):  # CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH
        ctypes.CDLL(None).prctl(24, capability, 0, 0, 0)  # PR_CAPBSET_DROP


def run_unprivileged(project, *words):
    command = [*LODEMAP, "-C", project.root, *words]
    return subprocess.run(command, preexec_fn=without_privileges, capture_output=True, text=True)


@linux_only
def test_an_unwritable_home_gets_a_clear_error(make_project, lodemap_home):
    lodemap_home.chmod(0o500)
    done = run_unprivileged(make_project({"a.py": ""}), "files")
    assert done.returncode == 1
    assert done.stderr.endswith("Permission denied; set LODEMAP_HOME to a writable folder\n")


@linux_only
def test_unreadable_files_and_folders_are_skipped_until_they_can_be_read(make_project):
    project = make_project({"a.py": "", "secret.py": "", "locked/b.py": ""})
    for name in ("secret.py", "locked"):
        (project.root / name).chmod(0)
    assert run_unprivileged(project, "files").stdout.splitlines() == [
        "a.py",
        "locked/  (skipped: unreadable folder)",
        "secret.py  (skipped: unreadable (Permission denied))",
    ]
    for name in ("secret.py", "locked"):
        (project.root / name).chmod(0o700)
    assert run_unprivileged(project, "files").stdout.split() == ["a.py", "locked/b.py", "secret.py"]


EDITING_SERVER = """
import glob, os, sys
from lodemap.indexing.index import Index

root, me = sys.argv[1:]
index = Index(root)
if int(me) % 2:
    index.watch()
descriptors, wal = [], 0
for turn in range(40):
    name = f"f{me}_{turn}"
    with open(f"{root}/{me}_{turn // 10}.py", "w") as file:
        file.write(f"def {name}(): pass\\n" + "".join(f"{name}_{n} = {n}\\n" for n in range(50)))
    index.sync()
    snapshot = index.snapshot()
    assert snapshot.files_with("=" + name) == [f"{me}_{turn // 10}.py"]
    assert snapshot.files_with("=steady") == ["steady.py"]
    assert all(snapshot.facts(path).definitions for path in snapshot.languages)
    descriptors.append(len(os.listdir("/proc/self/fd")))
    wal = max(wal, *map(os.path.getsize, glob.glob(index.folder + "/*-wal")))
print(min(descriptors[-10:]) - max(descriptors[:20]), wal)
"""


@linux_only
def test_eight_processes_edit_and_ask_at_once(make_project, open_index, contents, fresh):
    project = make_project({"steady.py": "def steady(): pass\n"}, git=True)
    project.git("checkout", "-qb", "side")
    project.write({"side/s.py": "s = 1\n"})
    project.commit()
    servers = [python(EDITING_SERVER, project.root, me, stdout=subprocess.PIPE) for me in range(8)]
    turn = 0
    while any(server.poll() is None for server in servers):
        turn += 1
        project.git("checkout", "-q", "main" if turn % 2 else "side")
        assert project.json("files", "side")["total"] == (0 if turn % 2 else 1)
    for server in servers:
        growth, wal = map(int, server.communicate()[0].split())
        assert server.returncode == 0
        assert growth <= 4  # the pipes of the worker that it may have come to keep
        assert wal < 2 * WAL_LIMIT
    assert contents(open_index(project)) == fresh(project)


def test_the_wal_stays_bounded_when_each_edit_has_its_own_process(make_project, monkeypatch):
    monkeypatch.setattr("lodemap.store.database.WAL_LIMIT", 200_000)
    project, sizes = make_project(), []
    for number in range(20):
        project.write({"a.py": f"a{number} = 1\n"})
        with closing(Index(str(project.root))) as index:
            index.sync()
        wal = Path(f"{database_of(project)}-wal")
        sizes.append(wal.stat().st_size if wal.exists() else 0)
    assert 0 < max(sizes) <= 200_000
