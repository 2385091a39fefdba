"""Looks for the suspected files where text names them: in manifests, scripts, templates and strings."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Final

from lodemap.catalogue import conventions_of, is_code
from lodemap.files.tree import folder_of, joined, name_of
from lodemap.indexing.snapshot import Snapshot
from lodemap.mentions.kinds import DOCUMENT, STRING
from lodemap.mentions.occurrences import Sought, whole_words
from lodemap.mentions.surroundings import Surroundings
from lodemap.unused.reachability import EXPORTS, FILE, Suspects
from lodemap.unused.shapes import lists_exports
from lodemap.unused.texts import PathsWith, code_in, file_kind, place, texts_with, user_at

_REACH: Final = 200  # bytes around a name in which the rest of its path is looked for
_PATH_BEFORE: Final = re.compile(r"[\w@~./-]*")  # matched backwards from the name
_PATH_AFTER: Final = re.compile(r"[\w.-]*")
_COMPUTED_NAME: Final = re.compile(r"""[./](?:["'`] ?[+%]|%s|\$?\{|\*(?!\*))""")  # as after `plugins` in "plugins." + x


def add_mentions_of_files(
    suspects: Suspects, snapshot: Snapshot, paths_with: PathsWith, scripts: Collection[str]
) -> None:
    """`scripts` run code at their top, so a command that names one runs it and takes nothing from it."""
    needing_exports = {user for users in suspects.users.values() for user in users if user[1] == EXPORTS}
    files = {path for path, index in suspects.users if index == FILE or (path, index) in needing_exports}
    sought: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))  # by a word, and the whole name
    for path in sorted(files):
        for name in _names_of(path):
            sought[max(re.split(r"\W", name), key=len)][name].append(path)
    holding = set().union(*[paths_with(name) for names in sought.values() for name in names])
    for path, text, words in texts_with(snapshot, holding, sought):
        for name, named_files in (each for word in words for each in sought[word].items()):
            for at in whole_words(text, name):
                backwards = _PATH_BEFORE.match(text[max(at - _REACH, 0) : at].decode(errors="replace")[::-1])
                before = backwards[0][::-1] if backwards else ""
                after = text[at + len(name.encode()) : at + _REACH].decode(errors="replace")
                for file in named_files:
                    if file != path and _names_file(file, path, before, name, after):
                        _add_mention(suspects, snapshot, file, (path, text, at, name), file in scripts)


def _names_of(path: str) -> Iterator[str]:
    """The file's name without its extension, and its folder's, by which it may be loaded with its neighbours."""
    yield name_of(path).rpartition(".")[0]
    if conventions_of(path).files_are_imported and "/" in path:
        yield name_of(folder_of(path))


def _names_file(file: str, writer: str, before: str, name: str, after: str) -> bool:
    """Whether a name in the file `writer`, with the text around it, may be the path or dotted name of a file."""
    module = file.rpartition(".")[0]
    ending = match[0].rstrip(".") if (match := _PATH_AFTER.match(after)) else ""
    if name != name_of(module):  # it is the folder's name
        if is_code(writer) and _COMPUTED_NAME.match(after):
            return True
        if name_of(module) not in (each.partition(".")[0] for each in conventions_of(file).folder_modules):
            return False
        if ending or after.startswith("/"):
            return False
        module = folder_of(file)
    if ending[:1] not in ("", "."):
        return False
    has_extension = ending.count(".") == 1 and is_code(name + ending)
    if before[-1:] not in ("/", "."):
        return not before and (has_extension or (ending == "" and after[:1] == ":" and after[1:2].isalpha()))
    parent = re.split(r"[./]", before[:-1])[-1]
    if parent in ("", "~", "@"):
        is_beside = joined(folder_of(writer), before + name) == module
        return before[-1] == "/" and (is_beside or (not is_code(writer) and has_extension) or before[0] != ".")
    # A build's output has the names of its sources, in another folder.
    is_output = has_extension and not file.endswith(ending) and before[-1] == "/"
    return parent == re.split(r"[./]", folder_of(module))[-1] or is_output


def _add_mention(
    suspects: Suspects, snapshot: Snapshot, file: str, mention: tuple[str, bytes, int, str], is_script: bool
) -> None:
    path, text, at, name = mention
    code = code_in(snapshot, path)
    # In a language without imports of files, such as a shell's, a path needs no quotes.
    needs_quotes = conventions_of(path).files_are_imported
    if code and needs_quotes and Surroundings(code, text, Sought(name)).verdict(at) != STRING:
        return
    line = text[text.rfind(b"\n", 0, at) + 1 : at]
    if file_kind(path) == DOCUMENT and not re.match(rb"(import|\}) .*from ['\"]|import .* ['\"]", line):
        suspects.add_doubt((file, FILE), f"{place(path, text, at)} mentions it")
        return
    suspects.add_user((file, FILE), user := user_at(code, at))
    if lists_exports(snapshot.facts(file)) or not (is_script or _names_a_member(text, at, name)):
        suspects.add_user((file, EXPORTS), user)


def _names_a_member(text: bytes, at: int, name: str) -> bool:
    """As `shop.views.home` does. That member's own name is then a mention, and the others are not meant."""
    following = re.match(rb"[.:](\w+)", text[at + len(name.encode()) : at + _REACH])
    return following is not None and not is_code(f"{name}.{following[1].decode()}")
