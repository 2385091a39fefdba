import json
import re
from pathlib import Path

import pytest
from support import Project

from lodemap.errors import LodemapError

CLAUDE_FILES = """
    --- MEMORY.md
    # Memory index
    - [Testing](testing.md) - how to test
    --- testing.md
    ---
    name: testing
    description: Tests use a real database
    metadata:
      type: feedback
    ---
    Mocks hid a broken migration.
    --- loose.md
    ---
    description: not: YAML
    ---
    Ports are in ops/ports.txt.
"""


@pytest.fixture(autouse=True)
def claude_home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    return tmp_path / "claude"


def texts(project):
    return sorted(row.text for row in project.api.recall().results)


def test_export_and_import_carry_every_file_as_it_is(make_project, tmp_path):
    here, there = make_project({"a.py": "def f(): ...\n"}), make_project({"a.py": "def f(): ...\n"}, name="there")
    memory = here.api.remember("f is 純粋", kind="decision", about="f")
    Path(memory.file).with_name("newer.md").write_text("---\nformat: 2\n---\nlater\n")
    export = tmp_path / "export.json"
    export.write_text(here.cli("export", "memories"), "utf-8")

    first = there.api.import_memories(str(export))
    assert first.added == [memory.id, "newer"]
    assert first.notes[0].endswith("it has format 2, which needs a newer lodemap")
    assert there.api.export_memories() == here.api.export_memories()
    assert there.api.recall().results[0][:-1] == memory[:-1]
    assert there.cli("import", "memories", export) == f"Added 0 memories from {export}; 2 already here\n"


def test_import_replaces_nothing_and_stays_in_its_folder(make_project, tmp_path):
    project = make_project()
    mine = project.api.remember("mine")
    memories = {mine.id: "---\nformat: 1\n---\ntheirs\n", "../../out": "---\nformat: 1\n---\nescaping\n"}
    export = tmp_path / "export.json"
    export.write_text(json.dumps({"format": 1, "memories": memories}))
    assert [len(project.api.import_memories(str(export)).added) for _ in range(2)] == [2, 0]
    assert texts(project) == ["escaping", "mine", "theirs"]


def test_import_takes_a_folder_of_memories(make_project):
    folder = Path(make_project().api.remember("left behind").file).parent
    project = make_project(name="other")
    project.api.import_memories(str(folder))
    assert texts(project) == ["left behind"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1", "is not what `export memories` prints"),
        ('{"format": 1, "memories": {"a": 1}}', "is not what `export memories` prints"),
        ('{"format": 2}', "needs a newer lodemap"),
    ],
)
def test_a_bad_export_is_refused(make_project, content, message):
    project = make_project({"export.json": content})
    with pytest.raises(LodemapError, match=message):
        project.api.import_memories(str(project.root / "export.json"))


def test_migrate_reads_the_main_checkouts_folder_once(make_project, claude_home, tmp_path):
    project = make_project({"a.py": ""}, git=True, name="my_app.v2")
    project.git("worktree", "add", "-q", tmp_path / "tree")
    source = Project(claude_home / "projects" / re.sub("[^A-Za-z0-9]", "-", str(project.root)) / "memory")
    source.write(CLAUDE_FILES)
    before = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in source.root.iterdir()}

    assert len(Project(tmp_path / "tree").api.migrate().added) == 2
    assert texts(project) == [
        "---\ndescription: not: YAML\n---\nPorts are in ops/ports.txt.",
        "Tests use a real database\n\nMocks hid a broken migration.",
    ]
    edited = Path(project.api.recall("mocks").results[0].file)
    edited.write_text(edited.read_text() + "Edited.\n")
    assert project.cli("migrate") == f"Added 0 memories from {source.root}; 2 already here\n"
    assert {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in source.root.iterdir()} == before


def test_migrate_keeps_the_notes_of_an_old_index_file(make_project):
    source = make_project({"MEMORY.md": "# Notes\n- [Gone](gone.md)\n- Run make first\n"}, name="old")
    project = make_project()
    project.cli("migrate", "--from", source.root)
    assert texts(project) == ["# Notes\n- Run make first"]


def test_migrate_follows_the_users_setting_and_says_where_it_looked(make_project, claude_home, tmp_path):
    Project(claude_home).write({"settings.json": json.dumps({"autoMemoryDirectory": str(tmp_path / "notes")})})
    project = make_project()
    assert project.api.migrate()[:2] == (str(tmp_path / "notes"), [])
    with pytest.raises(LodemapError, match="is not a folder"):
        project.api.migrate(from_=str(tmp_path / "notes"))
