"""Turns one file into what is stored for it."""

from importlib.machinery import PathFinder
from typing import Any, Final, NamedTuple

from lodemap.catalogue import LANGUAGES
from lodemap.files.languages import is_misnamed
from lodemap.files.reading import Unreadable, digest, is_binary
from lodemap.files.roles import is_marked_generated
from lodemap.files.text import NOTEBOOK_ENDING, read_stamped_text
from lodemap.frameworks.loading import extract
from lodemap.store.postings import tokens_of
from lodemap.syntax.facts import HIDDEN, FileFacts
from lodemap.syntax.keys import MARKED_GENERATED, keys_of

_FILE_COST: Final = 1000
_MINIFIED_SIZE: Final = 4096
_MINIFIED_LINE: Final = 500  # mean bytes in a line
_MINIFIED_LANGUAGES: Final = ("javascript",)

Rows = list[tuple[Any, ...]]
Batch = tuple[str, int, Rows]  # the root, the size limit and jobs


class Job(NamedTuple):
    path: str
    language: str  # "" for a file that is not source
    is_config: bool
    size: int
    data: bytes | None = None  # None: the worker reads it
    stamp: int = 0

    @property
    def cost(self) -> int:
        """In bytes' worth of work."""
        return self.size + _FILE_COST


class Outcome(NamedTuple):
    path: str
    stamp: int
    hash: str = ""
    problem: str = ""
    text: bytes | None = None
    facts: bytes | None = None
    tokens: str = ""
    definitions: int = 0


def examine_batch(batch: Batch) -> Rows:
    """Jobs to outcomes, as plain tuples that any executor can carry."""
    root, size_limit, jobs = batch
    return [tuple(examine(root, size_limit, Job(*job))) for job in jobs]


def examine(root: str, size_limit: int, job: Job) -> Outcome:
    data, stamp = job.data, job.stamp
    if data is None:
        try:
            data, stamp = read_stamped_text(root, job.path, size_limit)
        except Unreadable as error:
            return Outcome(job.path, error.stamp, problem=error.reason)
    read = (job.path, stamp, digest(data))
    if not job.language and job.path.endswith(NOTEBOOK_ENDING):
        return Outcome(*read, "not valid JSON, or not a notebook of Python")
    if (not job.language and not job.is_config) or is_misnamed(job.language, data):
        return Outcome(*read)  # followed all the same, since an edit may make it source
    if is_binary(data):
        return Outcome(*read, "binary")
    text = data if job.is_config else None
    if not job.language:
        return Outcome(*read, text=text)
    if _is_minified(job.language, data):
        return Outcome(*read, "minified", text)
    try:
        facts = extract(job.language, data)
        if is_marked_generated(data):
            facts.postings[MARKED_GENERATED] = []
        visible = sum(not definition.flags & HIDDEN for definition in facts.definitions[1:])
        outcome = Outcome(*read, facts.problem, text, facts.pack(), tokens_of(keys_of(facts)), visible)
    except Exception as error:
        return Outcome(*read, _failure(job.language, error), text)
    facts.release()
    return outcome


def tokens_in(blob: bytes) -> str:
    return tokens_of(keys_of(FileFacts.unpack("", blob)))


def _is_minified(language: str, data: bytes) -> bool:
    if language not in _MINIFIED_LANGUAGES or len(data) < _MINIFIED_SIZE:
        return False
    # One long string, such as an embedded image, also makes lines long, but has few statements.
    lines = data.count(b"\n") + 1
    return len(data) > _MINIFIED_LINE * lines and data.count(b";") + data.count(b"{") > 5 * lines


def _failure(language: str, error: Exception) -> str:
    entry = LANGUAGES[language]
    if entry.extra and PathFinder.find_spec(entry.grammar.partition(":")[0]) is None:
        return f"no {language} grammar: install lodemap[{entry.extra}]"
    if isinstance(error, MemoryError):
        return "parsing it takes too much memory"
    if isinstance(error, RecursionError):
        return "nested too deeply"
    return f"extraction failed ({type(error).__name__}: {ascii(str(error))[1:-1]:.200})"
