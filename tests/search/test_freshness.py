import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import LODEMAP, not_on_windows

from lodemap.search import updating

WORDS = ["apple", "river", "stone", "cloud", "lantern", "meadow"]


def paths(project, query):
    return [hit.path for hit in project.api.search(query).results]


def many_files():
    return {f"m{n}.py": f"def f{n}():\n    return {WORDS[n % 6]}({n})\n" for n in range(260)}


@pytest.mark.parametrize("path", ["a.py", "a.md", "package.json"])
@not_on_windows("it has no ctime")
def test_an_edit_shows_even_with_the_same_size_and_time(make_project, path):
    project = make_project({path: "apple\n"})
    assert paths(project, "apple") == [path]
    before = (project.root / path).stat()
    project.write({path: "stone\n"})
    os.utime(project.root / path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (paths(project, "apple"), paths(project, "stone")) == ([], [path])


def test_a_watching_session_sees_an_edit_to_a_document(make_project):
    project = make_project({"a.md": "apple\n"})
    project.session().index.watch()
    for word in WORDS:
        project.write({"a.md": word})
        assert paths(project, word) == ["a.md"]


def test_navigation_builds_no_search_index_and_status_counts_it(make_project, lodemap_home):
    project = make_project({"a.py": "def f(): ...\ndef g(): ...\n", "a.md": "text\n"})
    project.api.callers("f")
    assert not list(lodemap_home.rglob("search-*"))
    project.api.search("f")
    assert project.json("status")["counts"]["chunks"] == 3


@pytest.mark.parametrize("path", ["a.py", "a.md"])
def test_without_sync_no_changed_source_is_shown(make_project, path):
    project = make_project({path: "apple(1)\n"})
    project.api.search("apple")
    project.write({path: "apple(2)\n"})
    answer = project.json("search", "apple", "--no-sync")
    assert [(hit["path"], hit["lines"]) for hit in answer["results"]] == [(path, [])]
    assert answer["notes"] == ["Some files changed after they were indexed, so their source is not shown."]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_answers_equal_those_of_a_fresh_index(make_project, monkeypatch, seed):
    monkeypatch.setattr(updating, "_SPARE_IDS", 0)  # so that starting afresh happens too
    chance = random.Random(seed)

    def text():
        return "".join(f"def {'_'.join(chance.sample(WORDS, 2))}():\n    {chance.choice(WORDS)}()\n" for _ in range(3))

    def path():
        return chance.choice(["", "tests/"]) + chance.choice(WORDS[:3]) + chance.choice([".py", ".md", ".csv"])

    project, files = make_project(), {}
    for step in range(30):
        if files and chance.random() < 0.3:
            old = chance.choice(sorted(files))
            (project.root / old).unlink()
            moved = files.pop(old)
            change = {path(): moved} if chance.random() < 0.5 else {}
        else:
            change = {path(): chance.choice([text(), text(), "", "\0"])}
        files |= change
        project.write(change)
        queries = [" ".join(chance.sample(WORDS, 2)), chance.choice(WORDS)[:4]]
        answers = [project.api.search(query) for query in queries]
        if step % 6 == 5:
            fresh = make_project(files, name=f"fresh{step}")
            assert answers == [fresh.api.search(query) for query in queries]


@pytest.mark.parametrize(
    "damage", [lambda data: b"junk" * 999, lambda data: data[: len(data) // 2], lambda data: b"", None]
)
def test_a_damaged_or_deleted_index_is_rebuilt(make_project, lodemap_home, damage):
    project = make_project({"a.py": "def apple(): ...\n"})
    expected = project.api.search("apple")
    (database,) = lodemap_home.rglob("search-*.db")
    database.write_bytes(damage(database.read_bytes())) if damage else database.unlink()
    assert project.api.search("apple") == expected


def test_several_processes_build_one_index_in_workers(make_project):
    project = make_project(many_files())
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(lambda _: project.json("search", "apple 6"), range(4)))
    assert answers == [answers[0]] * 4
    assert (answers[0]["total"], answers[0]["results"][0]["name"]) == (44, "f6")


def test_a_build_that_was_killed_is_finished_by_the_next_search(make_project, lodemap_home):
    project = make_project(many_files())
    project.api.index()
    with subprocess.Popen([*LODEMAP, "-C", project.root, "search", "apple"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(lodemap_home.rglob("search-*-journal")):
            time.sleep(0.001)
        process.kill()
    assert project.api.search("apple").total == 44


def test_an_interrupted_build_keeps_what_it_committed(make_project, monkeypatch):
    monkeypatch.setattr(updating, "_BATCH_BYTES", 1)
    monkeypatch.setattr(updating, "_COMMIT_BYTES", 1)
    project = make_project({f"{word}.py": "shared()\n" for word in WORDS})
    recorded, record_batch = [], updating.record_batch

    def record(batch):
        recorded.append(batch[0][1])
        if len(recorded) == 4:
            raise KeyboardInterrupt
        return record_batch(batch)

    monkeypatch.setattr(updating, "record_batch", record)
    with pytest.raises(KeyboardInterrupt):
        project.api.search("shared")
    assert project.api.search("shared").total == 6
    assert recorded[4:] == ["meadow.py", "river.py", "stone.py"]


def test_data_files_are_read_only_for_questions_that_need_them(make_project):
    project = make_project({"a.py": "apple()\n", "de.po": "apple apfel\n"})
    before = project.api.search("apple")
    assert ([hit.path for hit in before.results], project.api.status().counts["chunks"]) == (["a.py"], 1)
    assert paths(project, "apfel") == ["de.po"]
    assert paths(project, "apple translations") == ["a.py", "de.po"]
    assert [hit.path for hit in project.api.search("apple", path="*.po").results] == ["de.po"]
    project.write({"de.po": "birne\n"})
    assert (paths(project, "apfel"), paths(project, "birne")) == ([], ["de.po"])
    assert project.api.search("apple") == before
