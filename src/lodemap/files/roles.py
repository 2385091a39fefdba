"""What a file is for, judged by the conventions of each ecosystem: from its path, or from its first comments."""

import re
from functools import lru_cache
from typing import Final

from lodemap.catalogue import conventions_of

SOURCE: Final = "source"
GENERATED: Final = "generated"
EXAMPLE: Final = "example"
DOC: Final = "doc"
TEST: Final = "test"
VENDORED: Final = "vendored"

# The order in which answers list files.
_RANKS: Final = {role: rank for rank, role in enumerate((SOURCE, GENERATED, EXAMPLE, DOC, TEST, VENDORED))}

_VENDORED_FOLDERS: Final = frozenset(
    {"vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty", "node_modules",
     "bower_components", "site-packages"}
)  # fmt: skip
# Among the files that a site serves, even below `src/main`. Elsewhere `vendors` and `lib` are the project's own.
_SERVED_LIBRARIES: Final = (
    r"(?:^|/)(?:(?:assets|static|webapp)/(?:(?:js|javascripts|scripts)/)?(?:vendors?|third[-_]?party)|wwwroot/lib)/"
)
_TEST_FOLDERS: Final = frozenset(
    {"tests", "__tests__", "__test__", "__mocks__", "__fixtures__", "testdata", "testsuite", "selftests", "unittests",
     "e2e", "__e2e__", "cypress", "dtslint", "test-helpers", "test-utils", "testutil", "testutils", "test-support",
     "test-d", "integration_test", "test_driver"}
)  # fmt: skip
_TEST_FOLDER_ENDINGS: Final = (".tests", ".test", ".unittests", ".integrationtests", ".specs", "_tests", "-tests")
# These words also name ordinary packages (com/example, components/demo), so they count only at the top of a project.
_TOP_FOLDERS: Final = {
    "test": TEST, "spec": TEST, "specs": TEST, "testing": TEST, "deps": VENDORED, "extern": VENDORED,
    "external": VENDORED, "example": EXAMPLE, "sample": EXAMPLE, "demo": EXAMPLE, "bench": EXAMPLE,
    "benchmark": EXAMPLE, "doc": DOC, "documentation": DOC,
}  # fmt: skip
_FOLDERS: Final = {
    "examples": EXAMPLE, "_examples": EXAMPLE, "samples": EXAMPLE, "demos": EXAMPLE, "benches": EXAMPLE,
    "benchmarks": EXAMPLE, "docs": DOC, "generated": GENERATED, "__generated__": GENERATED,
    ".ipynb_checkpoints": GENERATED,
}  # fmt: skip
_TEST_STEMS: Final = ("_test", "_tests", "_spec", "_unittest", ".test", ".spec", "-test", ".test-d", ".cy", ".Tests")
_CLASS_PER_FILE: Final = frozenset({"java", "kt", "scala", "groovy", "cs", "php", "swift", "m"})
_GENERATED_STEMS: Final = (
    "_pb2", "_pb2_grpc", ".pb", ".pb.gw", "_pb", ".gen", "_gen", ".generated", "_generated", ".g", ".designer",
    ".freezed", ".min", ".g.i", ".gr", ".pbenum", ".pbjson", ".pbgrpc",
)  # fmt: skip
# Gradle and Maven keep each source set in `src/NAME/LANGUAGE`. Android has one for each flavour and build type.
_SOURCE_SET_LANGUAGES: Final = ("java", "kotlin", "scala", "groovy")
_TEST_SET: Final = r"(?:test|androidTest|screenshotTest)(?:[A-Z]\w*)?|\w+Test|it"
_FIRST_COMMENTS: Final = (
    rb'''(?:\xef\xbb\xbf|\s|<\?php|(?://|\#|--).*|/\*(?s:.*?)\*/|<!--(?s:.*?)-->|"""(?s:.*?)""")*+'''
)
_GENERATED_MARK: Final = (
    rb"(?m)^\W{0,40}(?:(?:Code g|G|Auto-?g|Automatically g)enerated by |@generated|auto-?generated\b ?/?>"
    rb"|DO NOT EDIT.*\n?.* generated )"
)
# A folder of them, or a file that is numbered as they are.
_MIGRATION: Final = r"(?i)(?:^|/)(?:(?:migrations?|migrate|alembic)/|(?:\d{4,}|V[\d_.]+_)_[^/]*$)"
_COMMENTS_READ: Final = 4000  # bytes: a licence may come first
_DOC_EXTENSIONS: Final = frozenset({"md", "mdx", "rst", "adoc"})


@lru_cache(maxsize=1 << 16)
def role_of(path: str) -> str:
    """One of SOURCE, GENERATED, EXAMPLE, DOC, TEST and VENDORED."""
    *folders, name = path.split("/")
    stem, _, extension = name.rpartition(".")
    extension = extension.lower()
    packaged_at = _packages_depth(folders)
    roles = [_folder_role(folders, depth, extension) for depth in range(packaged_at)]
    if VENDORED in roles or re.search(_SERVED_LIBRARIES, path):
        return VENDORED
    if TEST in roles or (packaged_at == len(folders) and is_named_as_test(name)):
        return TEST
    if stem.lower().endswith(_GENERATED_STEMS) or stem.startswith("zz_generated"):
        return GENERATED
    return next(filter(None, roles), DOC if extension in _DOC_EXTENSIONS else SOURCE)


def is_marked_generated(text: bytes) -> bool:
    """Whether the comments before a file's code say that a tool wrote it."""
    start = text[:_COMMENTS_READ]
    comments = re.match(_FIRST_COMMENTS, start) if b"enerated" in start else None
    return bool(comments and re.search(_GENERATED_MARK, comments[0]))


def is_test(path: str) -> bool:
    """Whether the file is a test, or a helper or fixture of tests."""
    return role_of(path) == TEST


def is_test_module(path: str, qualified_name: str) -> bool:
    """Whether a definition of a production file is among the unit tests that some languages keep beside the code."""
    modules = qualified_name.split(".")[:-1]
    return bool(modules) and not set(conventions_of(path).inline_test_modules).isdisjoint(modules)


def is_production(path: str) -> bool:
    return role_of(path) == SOURCE


def is_migration(path: str) -> bool:
    """Such a file records what a database once was, and stays as it is when the models change."""
    return bool(re.search(_MIGRATION, path))


def reading_order(path: str) -> tuple[int, str]:
    """A sort key that puts production code first, and tests and vendored code last."""
    return _RANKS[role_of(path)], path


def is_named_as_test(path: str) -> bool:
    """Whether the name alone marks the file as one that belongs to a test runner."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    if extension in _CLASS_PER_FILE:
        return stem.endswith(("Test", "Tests")) or (extension in ("scala", "groovy") and stem.endswith("Spec"))
    if extension in ("py", "pyi"):
        return stem.startswith("test_") or stem.endswith(("_test", "_tests")) or stem in ("tests", "conftest")
    if extension == "go":
        return stem.endswith("_test")
    return stem.endswith(_TEST_STEMS) or stem == "tests" or (stem.startswith("test_") and extension != "h")


def _packages_depth(folders: list[str]) -> int:
    """The depth below a source set such as `src/main`, from which folders are package names and tell no role."""
    for depth in range(1, len(folders)):
        if folders[depth - 1] == "src":
            if folders[depth] == "main" or folders[depth].endswith("Main"):
                return depth
            if _is_source_set(folders, depth):
                return depth + 1
    return len(folders)


def _is_source_set(folders: list[str], depth: int) -> bool:
    return depth + 1 < len(folders) and folders[depth + 1] in _SOURCE_SET_LANGUAGES


def _is_test_set(folders: list[str], depth: int) -> bool:
    name = folders[depth]
    return name.endswith(("Test", "testFixtures")) or (
        _is_source_set(folders, depth) and bool(re.fullmatch(_TEST_SET, name))
    )


def _folder_role(folders: list[str], depth: int, extension: str) -> str | None:
    folder = folders[depth].lower()
    if folder in _VENDORED_FOLDERS or folders[depth] in ("Pods", "Carthage"):
        return VENDORED
    if folder in _TEST_FOLDERS or folder.endswith(_TEST_FOLDER_ENDINGS) or folders[depth].endswith("Tests"):
        return TEST
    if depth == 0 and folder in _TOP_FOLDERS:
        return _TOP_FOLDERS[folder]
    if depth and folders[depth - 1] == "src" and _is_test_set(folders, depth):
        return TEST
    if folder == "test" or (folder == "spec" and extension == "rb"):
        # Inside a Python package or a gem's lib/, it is a library that helps users write tests.
        shipped = extension in ("py", "pyi") or (extension == "rb" and "lib" in folders[:depth])
        return None if shipped else TEST
    return _FOLDERS.get(folder)
