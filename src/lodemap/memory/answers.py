"""Answers kept by question. One holds for as long as the files that it cites are what they were."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections.abc import Sequence
from typing import Final, NamedTuple

from lodemap.errors import LodemapError
from lodemap.files.reading import digest, read_file, read_stamped
from lodemap.files.root import project_path
from lodemap.files.writing import write_atomically
from lodemap.memory.folders import ANSWERS, files_in
from lodemap.memory.store import fingerprint

_VERSION: Final = 1
_PLACE_IN_FILE = re.compile(r"(#.*|:\d[\d:,-]*)$")
_PATH_IN_TEXT = re.compile(r"[^\s`'\"(),;:#<>*|]+")


class Answer(NamedTuple):
    question: str
    answer: str
    created: str
    cites: dict[str, str]  # each file's fingerprint, by path

    def changed_files(self, root: str) -> list[str]:
        # An expired answer stays on disk: it may still hold in another worktree, or after a revert.
        return [
            path
            for path, code in self.cites.items()
            if (data := read_file(root, path)) is None or fingerprint(data) != code
        ]


class Answers:
    def __init__(self, project_folder: str) -> None:
        self._folder = os.path.join(project_folder, ANSWERS)

    def put(self, answer: Answer) -> None:
        content = json.dumps({"format": _VERSION, **answer._asdict()}, ensure_ascii=False, indent=1)
        write_atomically(self._file(answer.question), content.encode())

    def get(self, question: str) -> Answer | None:
        return _load(self._file(question))

    def all(self) -> list[Answer]:
        return [answer for file in files_in(self._folder, ".json") if (answer := _load(file))]

    def _file(self, question: str) -> str:
        return os.path.join(self._folder, digest(normalise(question).encode(errors="replace")) + ".json")


def normalise(question: str) -> str:
    """Case, spacing and the closing mark are all that two askings of one question may differ in."""
    return " ".join(unicodedata.normalize("NFKC", question).casefold().split()).rstrip("?.。 ")


def citations(root: str, cited: Sequence[str], text: str) -> dict[str, str]:
    """Fingerprints of the cited files, and of the project's files whose paths the text spells out."""
    found = {}
    for citation in cited:
        path = project_path(root, citation)
        if os.path.isdir(os.path.join(root, path)):
            raise LodemapError(f"{citation} is a folder; cite the files that the answer rests on.")
        if not os.path.lexists(os.path.join(root, path)):
            path = _PLACE_IN_FILE.sub("", path)
        found[path] = fingerprint(read_stamped(root, path)[0])
    # The root goes first, since it may hold what ends a word: a space, or the colon of a drive.
    inside = re.escape(root.replace(os.sep, "/") + "/")
    relative = re.sub(inside, " ", text.replace(os.sep, "/"), flags=re.IGNORECASE)
    for word in set(_PATH_IN_TEXT.findall(relative)):
        path = word.rstrip(".!?").removeprefix("./")
        if ("." in path or "/" in path) and (data := read_file(root, path)) is not None:
            found[path] = fingerprint(data)
    return dict(sorted(found.items()))


def _load(file: str) -> Answer | None:
    try:
        with open(file, "rb") as stream:
            fields = json.load(stream)
        if fields["format"] != _VERSION:
            return None
        return Answer(str(fields["question"]), str(fields["answer"]), str(fields["created"]), dict(fields["cites"]))
    except (OSError, ValueError, KeyError, TypeError):
        return None
