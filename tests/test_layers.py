"""What lint-imports can't see: knowledge of a language or framework that is written into a neutral package."""

import ast
import re
from pathlib import Path

import pytest

import lodemap
from lodemap.catalogue import CODE, LANGUAGES
from lodemap.frameworks.triggers import all_triggers

CODE_LANGUAGES = [language for language in LANGUAGES.values() if language.purpose == CODE]
NAMES = {name.lower() for each in CODE_LANGUAGES for name in (each.name, each.family)}
NAMES |= {trigger.name.lower() for trigger in all_triggers().values() if trigger.dependency}
EXTENSIONS = "|".join(re.escape(extension[1:]) for each in CODE_LANGUAGES for extension in each.extensions)
SOURCE_FILE = re.compile(rf"(?:^|[\w)\]*]|\\)\.(?:{EXTENSIONS})\$?$")
# The optional TypeScript compiler is a product feature with a name, and the picture is made of scripts.
ALLOWED = re.compile(r"operations/(compilers|index/status)\.py typescript|orient/view/.*\.js")


def knowledge_in(source):
    """The strings that are a language's or a framework's name, or that end like a source file's."""
    strings = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return [text for text in strings if isinstance(text, str) and (text.lower() in NAMES or SOURCE_FILE.search(text))]


def test_such_knowledge_is_recognised():
    source = 'a == "rust", b.endswith(".go"), "conftest.py", "Django", r"\\w+\\.rb$", "a call", "go on"'
    assert sorted(knowledge_in(source)) == [".go", "Django", r"\w+\.rb$", "conftest.py", "rust"]


@pytest.mark.parametrize("package", ["graph", "orient", "operations", "resolve", "checking", "unused", "renaming"])
def test_a_neutral_package_names_no_language_or_framework(package):
    root = Path(lodemap.__file__).parent
    files = sorted((root / package).rglob("*.py"))
    found = [
        f"{file.relative_to(root).as_posix()} {text}" for file in files for text in knowledge_in(file.read_bytes())
    ]
    assert [each for each in found if not ALLOWED.fullmatch(each)] == []
