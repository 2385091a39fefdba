"""After any series of edits, every answer equals that of a fresh index.

Each folder in tests/samples is a small project of one language family. The edits know no language: they move lines and
swap names, which also yields broken code.
"""

import random
import re
import shutil
from pathlib import Path

import pytest

from lodemap.errors import LodemapError
from lodemap.languages import language_of
from lodemap.operations.results import plain

SAMPLES = sorted(folder for folder in (Path(__file__).parents[1] / "samples").iterdir() if any(folder.glob("*")))
STEPS = 8
EVERYTHING = 10_000
WORD = re.compile(r"[A-Za-z_]\w+")


def files_of(root):
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())


class Editor:
    def __init__(self, project, originals, seed):
        self.project, self.originals, self.random = project, originals, random.Random(seed)
        self.names = sorted({row["name"] for row in project.api.query("SELECT name FROM symbols", limit=500).results})
        self.names = list(filter(WORD.fullmatch, self.names))

    def edit(self):
        edits = [self.swap_name] * 4 + [self.repeat_line, self.drop_line, self.shift_lines] * 2
        edits += [
            self.rename_everywhere,
            self.add_file,
            self.delete_file,
            self.move_file,
            self.change_config,
            self.undo,
        ]
        edit = self.random.choice(edits)
        sources = [path for path in files_of(self.project.root) if language_of(path)]
        path = self.random.choice(sources or sorted(self.originals))
        (edit if sources else self.undo)(path)
        return f"{edit.__name__} {path}"

    def read(self, path):
        return (self.project.root / path).read_text("utf-8")

    def swap_name(self, path):
        text = self.read(path)
        if places := [found for found in WORD.finditer(text) if found[0] in self.names]:
            place = self.random.choice(places)
            self.project.write({path: text[: place.start()] + self.random.choice(self.names) + text[place.end() :]})

    def _change_line(self, path, times):
        lines = self.read(path).splitlines(keepends=True) or [""]
        at = self.random.randrange(len(lines))
        self.project.write({path: "".join(lines[:at] + [lines[at]] * times + lines[at + 1 :])})

    def repeat_line(self, path):
        self._change_line(path, 2)

    def drop_line(self, path):
        self._change_line(path, 0)

    def shift_lines(self, path):
        self.project.write({path: self.read(path).replace("\n", "\n\n", 2)})

    def rename_everywhere(self, _):
        name = self.random.choice(self.names)
        self.project.write({p: re.sub(rf"\b{name}\b", f"{name}2", self.read(p)) for p in files_of(self.project.root)})

    def _elsewhere(self, path):
        folder = Path(self.random.choice(files_of(self.project.root))).parent
        return (folder / f"{self.random.choice(self.names).lower()}{Path(path).suffix}").as_posix()

    def add_file(self, path):
        self.project.write({self._elsewhere(path): self.read(path)})

    def delete_file(self, path):
        (self.project.root / path).unlink()

    def move_file(self, path):
        (self.project.root / path).replace(self.project.root / self._elsewhere(path))

    def change_config(self, path):
        path = self.random.choice([p for p in files_of(self.project.root) if not language_of(p)] or [path])
        text = self.read(path)
        word = self.random.choice(WORD.findall(text) or ["nothing"])
        self.project.write({path: text.replace(word, self.random.choice(self.names).lower())})

    def undo(self, _):
        self.project.write(self.originals)


def ask(project, operation, *arguments, **options):
    try:
        return plain(getattr(project.api, operation)(*arguments, **options))
    except LodemapError as error:
        return str(error)


def questions(names, whole):
    """Narrow ones come first, so that they meet a graph that is only partly linked."""
    for name in names:
        for operation in ("impact", "trace", "callers", "callees", "refs", "implementers", "supertypes", "definition"):
            yield operation, (name,), {"limit": EVERYTHING}
        yield "explore", (name,), {}
    yield "trace", names[:2], {}
    if whole:
        yield "export_calls", (), {}
        yield "cycles", (), {"deferred": True}
        yield "unused", (), {"public": True}
        yield "outline", (".",), {"limit": EVERYTHING}
        for table in ("symbols", "links"):
            yield "query", (f"SELECT * FROM {table}",), {"limit": EVERYTHING}


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda folder: folder.name)
def test_every_answer_equals_a_fresh_index_after_random_edits(make_project, sample, seed):
    originals = {path: (sample / path).read_bytes() for path in files_of(sample) if "__pycache__" not in path}
    project = make_project(originals, name=f"edited/{sample.name}")
    assert project.api.query("SELECT * FROM links").total > 0
    editor = Editor(project, originals, seed)
    history = []
    for step in range(STEPS):
        history += [editor.edit() for _ in range(editor.random.choice([1, 1, 2]))]
        if step % 3 == 2:
            project.close()  # what was kept must now come from the disk
        fresh = make_project(name=f"fresh{step}/{sample.name}")
        shutil.copytree(project.root, fresh.root, dirs_exist_ok=True)
        asked = list(questions(editor.random.sample(editor.names, 2), whole=step % 4 != 1))
        # The fresh index is asked in the opposite order: answers may not depend on that either.
        expected = [ask(fresh, operation, *arguments, **options) for operation, arguments, options in asked[::-1]][::-1]
        for (operation, arguments, options), answer in zip(asked, expected, strict=True):
            assert ask(project, operation, *arguments, **options) == answer, (operation, arguments, history)
        fresh.close()
