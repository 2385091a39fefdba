"""Looks for the suspects' names where no link shows them: in strings, templates, configs and documents."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Final

from lodemap.catalogue import CODE, LANGUAGES, conventions_of, language_of
from lodemap.files.reading import is_binary
from lodemap.files.roles import is_production
from lodemap.indexing.snapshot import Snapshot
from lodemap.mentions.kinds import COMMENT, DOCUMENT, STRING, UNPARSED, UNRESOLVED, kind_of_file
from lodemap.mentions.occurrences import Sought, whole_words
from lodemap.mentions.surroundings import Surroundings
from lodemap.resolve.sites import all_sites
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import AT
from lodemap.syntax.words import Words
from lodemap.unused.reachability import OUTSIDE, Key, Suspects
from lodemap.unused.shapes import holder_of, is_bound_statically, is_module_private

PathsWith = Callable[[str], set[str]]

_NEVER_NAMING_CODE: Final = (
    ".po", ".pot", ".mo", ".svg", ".lock", "-lock.json", "-lock.yaml", ".map", ".png", ".jpg", ".gif", ".css", ".csv",
)  # fmt: skip


def texts_with(
    snapshot: Snapshot, paths: Collection[str], words: Collection[str]
) -> Iterator[tuple[str, bytes, list[str]]]:
    """Each of the files that has any of the words, with its text and those words.

    Secrets are not hidden: such a value may name code, and no answer shows this text.
    """
    wanted = Words(*filter(None, words))
    for path in sorted(paths):
        text = None if path.endswith(_NEVER_NAMING_CODE) else snapshot.exact_source(path)
        if text and not is_binary(text):
            found = [word for word in wanted.found_in(text) if next(whole_words(text, word), None) is not None]
            if found:
                yield path, text, sorted(found)


def code_in(snapshot: Snapshot, path: str) -> FileFacts | None:
    is_code = path in snapshot.languages and LANGUAGES[snapshot.languages[path]].purpose == CODE
    return snapshot.facts(path) if is_code else None


def file_kind(path: str) -> str | None:
    return kind_of_file(path, language_of(path))


def user_at(code: FileFacts | None, at: int) -> Key:
    return holder_of(code, at) if code and is_production(code.path) else OUTSIDE


def place(path: str, text: bytes, at: int) -> str:
    line = text.count(b"\n", 0, at) + 1
    return f"{path}:{line}"


def add_mentions(suspects: Suspects, snapshot: Snapshot, paths_with: PathsWith) -> None:
    sought: dict[str, list[Definition]] = defaultdict(list)
    paths: set[str] = set()
    searched: set[str] = set()
    for (path, index), name in suspects.names.items():
        sought[name].append(definition := snapshot.facts(path).definitions[index])
        if is_module_private(definition):
            paths.update(suspects.files_naming((path, index)))
        elif name not in searched:
            searched.add(name)
            paths.update(paths_with(name))
    for path, text, names in texts_with(snapshot, paths, sought):
        for name in names:
            if definitions := [each for each in sought[name] if _can_be_named_in(path, each, suspects)]:
                _add_mentions_in(suspects, code_in(snapshot, path), path, text, definitions)


def _can_be_named_in(path: str, definition: Definition, suspects: Suspects) -> bool:
    own = definition.file.path
    if is_module_private(definition):
        return path in suspects.files_naming((own, definition.index))
    if is_bound_statically(definition) and definition.kind != "variable":  # a linker's flag can set a variable
        return conventions_of(path) is conventions_of(own) or file_kind(path) == UNPARSED
    return True


def _add_mentions_in(
    suspects: Suspects, code: FileFacts | None, path: str, text: bytes, definitions: list[Definition]
) -> None:
    name = definitions[0].name
    mentions = _mentions(code, text, definitions) if code else [(next(whole_words(text, name), 0), file_kind(path))]
    has_markup = conventions_of(path).file_is_component  # where a string can name a constant, as in `ref="list"`
    for at, kind in mentions:
        user = user_at(code, at)
        for definition in definitions:
            key = (definition.file.path, definition.index)
            if kind == STRING and is_bound_statically(definition) and not (has_markup or _is_interpolated(text, at)):
                continue
            if kind == DOCUMENT or (kind == STRING and _is_in_a_sentence(text, at, name)):
                suspects.add_doubt(key, f"{place(path, text, at)} mentions it", user)
            else:
                suspects.add_user(key, user)


def _mentions(code: FileFacts, text: bytes, definitions: list[Definition]) -> Iterator[tuple[int, str | None]]:
    """The occurrences that are no site, definition, local variable or plain comment, each with its kind."""
    name = definitions[0].name
    sites = all_sites(code, name)
    known = {named[AT] for _, named, _ in sites} | {each.at for each in code.named(name)}
    sought = Sought(name)
    sought.add(definitions)
    surroundings = Surroundings(code, text, sought)
    directives = tuple(map(str.encode, conventions_of(code.path).directives))
    for at in whole_words(text, name):
        if at in known or at - 1 in known:  # a site may begin with a mark, as `$price` does
            continue
        kind = surroundings.verdict(at)
        if kind == COMMENT:
            kind = UNRESOLVED if _line_before(text, at).lstrip().startswith(directives) else None
        if kind:
            yield at, kind


def _line_before(text: bytes, at: int) -> bytes:
    return text[text.rfind(b"\n", max(at - 300, 0), at) + 1 or max(at - 300, 0) : at]


def _is_interpolated(text: bytes, at: int) -> bool:
    before = _line_before(text, at)
    return before.rfind(b"{") > before.rfind(b"}") and not re.search(rb"""["'`][^"'`{]*$""", before)


def _is_in_a_sentence(text: bytes, at: int, name: str) -> bool:
    end = at + len(name.encode())
    return not _is_interpolated(text, at) and (text[at - 1 : at] == b" " or text[end : end + 1] == b" ")


def keep_numbered_constants(suspects: Suspects, snapshot: Snapshot) -> None:
    """Deleting a constant that is numbered by its place would change the values of those after it."""
    for path in {path for path, _ in suspects.names if conventions_of(path).numbered_constants}:
        blocks = re.finditer(conventions_of(path).numbered_constants.encode(), snapshot.source(path) or b"")
        for block in blocks:
            for definition in snapshot.facts(path).definitions:
                if definition.index and block.start() <= definition.at < block.end():
                    suspects.add_user((path, definition.index), OUTSIDE)
