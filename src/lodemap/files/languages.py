"""Chooses a file's language where the catalogue's names don't: by the user's setting, or by how the file starts."""

import re
from collections.abc import Callable
from typing import Final

from lodemap.catalogue import LANGUAGES, Language, language_of
from lodemap.errors import UsageError
from lodemap.files.text import NOTEBOOK_ENDING

NO_LANGUAGE: Final = "none"

_INTERPRETERS: Final = {
    **dict.fromkeys("python pypy uv".split(), "python"),
    **dict.fromkeys("sh bash dash ash ksh".split(), "bash"),
    **dict.fromkeys("node nodejs zx".split(), "javascript"),
    **dict.fromkeys("deno bun tsx ts-node".split(), "typescript"),
    **dict.fromkeys("ruby jruby".split(), "ruby"),
    **dict.fromkeys("lua luajit".split(), "lua"),
    **{name: name for name in "php elixir julia groovy swift dart kotlin scala java".split()},
    "pwsh": "powershell",
}
# The program after `#!`, or after `env` and its options and variables, without a version.
_SHEBANG: Final = re.compile(rb"#![ \t]*(?:\S*/env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?(?:\S*/)?([a-z-]+?)[\d.]*(?:\s|$)")
_FIRST_BYTES: Final = 256
# Drupal's PHP has most of these extensions, but so do Debian's packaging files, icon themes and assembler's includes.
_SHARED_ENDINGS: Final = (".inc", ".module", ".install", ".theme", ".profile", ".engine", ".cgi", ".fcgi", ".command")
_NEVER_SCRIPTS: Final = ("Makefile", "Kconfig", "Kbuild", "README", "LICENSE", "COPYING", "BUILD", "OWNERS")


def is_told_by_text(path: str) -> bool:
    """Whether a file whose name has no language may still be source."""
    name = path.rpartition("/")[2]
    return name.endswith((*_SHARED_ENDINGS, NOTEBOOK_ENDING)) if "." in name else name not in _NEVER_SCRIPTS


def language_in(path: str, text: bytes) -> Language | None:
    """The language of a file of which `is_told_by_text` is true."""
    start = text[:_FIRST_BYTES].removeprefix(b"\xef\xbb\xbf")
    if path.endswith(NOTEBOOK_ENDING):
        from lodemap.files.notebooks import HEADING

        return LANGUAGES["python"] if text.lstrip().startswith(HEADING) else None
    if start.lstrip().startswith(b"<?php"):
        return LANGUAGES["php"]
    shebang = _SHEBANG.match(start)
    return LANGUAGES.get(_INTERPRETERS.get(shebang[1].decode(), "")) if shebang else None


def is_misnamed(language: str, text: bytes) -> bool:
    """Whether a file only shares its extension with a language, as Qt's translations do with TypeScript."""
    start = text[:_FIRST_BYTES].removeprefix(b"\xef\xbb\xbf").lstrip()
    return language == "typescript" and start.startswith((b"<?xml", b"<!DOCTYPE TS", b"<TS "))


class LanguagePatterns:
    """The setting `languages`, such as `*.inc=cpp, legacy/*.js=none`. The last pattern that matches decides."""

    def __init__(self, setting: str) -> None:
        self._patterns = [_pattern(item.strip()) for item in reversed(setting.split(",")) if item.strip()]

    def matches(self, path: str) -> bool:
        return any(matches(path) for matches, _ in self._patterns)

    def language_of(self, path: str) -> Language | None:
        """By the setting, or else by the catalogue."""
        for matches, language in self._patterns:
            if matches(path):
                return language
        return language_of(path)


def _pattern(item: str) -> tuple[Callable[[str], bool], Language | None]:
    from pathspec import GitIgnoreSpec

    glob, _, name = (part.strip() for part in item.rpartition("="))
    if not glob:
        raise UsageError(
            f"languages must be a list such as '*.inc=php, bin/*=python', and {item!r} is not one of those"
        )
    if name not in LANGUAGES and name != NO_LANGUAGE:
        raise UsageError(f"languages: there is no language {name!r}. Choose from: {', '.join(sorted(LANGUAGES))}, none")
    try:
        return GitIgnoreSpec.from_lines([glob]).match_file, LANGUAGES.get(name)
    except (re.error, ValueError) as error:
        raise UsageError(f"languages: {glob!r} is not a valid pattern") from error
