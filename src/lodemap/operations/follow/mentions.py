"""The places that hold a symbol's name without being known to use it, so that no answer is silently incomplete."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from lodemap.catalogue import LANGUAGES, TEMPLATE, language_of
from lodemap.files.roles import reading_order
from lodemap.files.secrets import hide_secrets
from lodemap.graph.uses import references_of
from lodemap.languages.spelling import goes_by_its_class
from lodemap.mentions.kinds import COMMENT, KINDS, PROSE
from lodemap.mentions.occurrences import EXPLAINED, Judge, Sought, whole_words
from lodemap.mentions.templates import spellings_in, stems_of
from lodemap.mentions.texts import Texts
from lodemap.operations.filters import PathFilter, path_filter
from lodemap.operations.registry import operation
from lodemap.operations.results import DEFAULT_LIMIT
from lodemap.operations.session import Session
from lodemap.operations.symbols import meanings
from lodemap.resolve.comments import docstring, height_of_comment_above
from lodemap.resolve.excerpts import clip, decode, line_span, some
from lodemap.resolve.monikers import module_parts, name_of_file, owner_of
from lodemap.resolve.sites import Link
from lodemap.resolve.symbols import find_symbols
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.keys import DEFAULT_EXPORT

if TYPE_CHECKING:
    from lodemap.operations.follow.changed import Changed

_PATHS_NAMED: Final = 2
_QUALIFYING_MARKS: Final = (".", "::", ":", "#", "@")  # as in "Cart.total", which is likelier than any bare "total"
_MOST_CHANGES: Final = 30  # each costs as much as a `refs`


class Mention(NamedTuple):
    path: str
    line: int
    why: str  # its kind: why it is not a link
    name: str
    text: str


class Coverage(NamedTuple):
    """What a search of the project's text for some names found, beyond what an answer lists."""

    names: list[str]
    total: int  # lines with a mention
    kinds: dict[str, int]
    other_uses: dict[str, int]  # by role, the uses that the answer is not about, such as imports in `callers`
    unsearched: list[str]  # what could not be searched, each with its reason
    filtered: bool  # only the files that the filters keep were searched
    derived: list[str]  # the sorts of tool-written file in the project, such as "lock", which are never searched


Found = tuple[list[Mention], Coverage | None]


class Mentioned(NamedTuple):
    results: list[Mention]
    total: int
    notes: list[str]
    coverage: Coverage | None


@operation(tool="follow")
def mentions(
    session: Session, symbol: str, *, limit: int = DEFAULT_LIMIT, path: str | None = None, no_tests: bool = False
) -> Mentioned:
    """Where else a symbol's name occurs and may mean it: unresolved code, templates, strings, configs and documents."""
    found, notes = meanings(session, symbol, limit)
    rows, coverage = mentions_of(session, found, limit, path_filter(session.root, path, no_tests))
    return Mentioned(rows, coverage.total if coverage else 0, notes, coverage)


def mentions_of(
    session: Session,
    symbols: Iterable[Sequence[Definition]],
    limit: int,
    accepts: PathFilter,
    listed: Collection[Link] | None = None,
    settled: Collection[tuple[str, int]] | None = None,
) -> Found:
    """The likeliest mentions of some symbols, each given as its declarations. Of files, only templates have any.

    `listed` are the links and guesses that the answer is about; by default, all of them. The occurrences at the
    `settled` paths and offsets need no mention; by default, those in a definition's own documentation.
    """
    return _mentions(session, _sought(session, symbols), limit, accepts, listed, settled)


def mentions_of_changes(session: Session, changes: "Sequence[Changed]", limit: int, accepts: PathFilter) -> Found:
    """What still names the symbols that were deleted or renamed, and what may use those that were modified."""
    symbols = [row for row in changes if row.name and row.change != "added"]
    symbols.sort(key=lambda row: row.change == "modified")
    checked = symbols[:_MOST_CHANGES]
    modified = [find_symbols(session.snapshot, row.moniker) for row in checked if row.change == "modified"]
    sought = _sought(session, (group for groups in modified for group in groups))
    for row in checked:
        path, _, qualified = (row.was or row.moniker).partition("#")
        owner, _, name = qualified.partition("(")[0].partition("~")[0].rpartition(".")
        was_only_moved = bool(row.was) and name == row.name.rpartition(".")[2]
        if (
            row.change != "modified"
            and not was_only_moved
            and (language := session.snapshot.language_of(path) or language_of(path))
        ):
            sought.setdefault(name, Sought(name)).add_former(language.family, is_member=bool(owner))
    rows, coverage = _mentions(session, sought, limit, accepts, None, None)
    if coverage and len(symbols) > len(checked):
        coverage.unsearched.append(f"the names of {len(symbols) - len(checked):,} more changed symbols")
    return rows, coverage


def _mentions(
    session: Session,
    sought: dict[str, Sought],
    limit: int,
    accepts: PathFilter,
    listed: Collection[Link] | None,
    settled: Collection[tuple[str, int]] | None,
) -> Found:
    if not sought:
        return [], None
    texts = texts_of(session)
    places: list[_Place] = []
    other_uses: Counter[str] = Counter()
    for each in sought.values():
        uses = _all_uses(session, each.definitions) if listed is None else listed
        if each.definitions and _is_template(each.definitions[0]):
            places += _naming_templates(session, texts, each, uses, accepts)
            continue
        found, unlisted = _search(session, texts, each, uses, accepts, settled)
        places += found
        other_uses.update(link.role for link in unlisted)
    places.sort(key=lambda place: place.rank)
    kinds = dict(Counter(sorted((place.why for place in places), key=KINDS.index)))
    unsearched = _unsearched({path: why for path, why in texts.unsearched.items() if accepts(path)})
    names = [each.name for each in sought.values()]
    coverage = Coverage(names, len(places), kinds, dict(other_uses), unsearched, accepts.is_narrow, texts.derived)
    return list(_rows(places[:limit])), coverage


def texts_of(session: Session) -> Texts:
    texts = session.memo(Texts, lambda: Texts(session.snapshot, session.index.folder, session.check_cancelled))
    texts.refresh(None if session.no_sync else session.index.disk_mark())
    return texts


def _sought(session: Session, symbols: Iterable[Sequence[Definition]]) -> dict[str, Sought]:
    """By the name that others use for them. A constructor goes by its class's, and a component by its file's."""
    sought: dict[str, Sought] = {}
    for declarations in symbols:
        primary, meant = declarations[0], list(declarations)
        if goes_by_its_class(primary) and (owner := session.resolver.classes.owner(primary)):
            primary = owner
            meant.append(owner)
        is_unnamed = primary.name == DEFAULT_EXPORT and not primary.parent
        name = name_of_file(primary.file.path) if is_unnamed else primary.name
        if _is_template(primary):
            sought.setdefault(primary.file.path, Sought(primary.file.path.rpartition("/")[2])).add([primary])
        elif name and " " not in name:  # a route, such as `GET /items`, is never written that way
            meant += [same for each in meant for same in session.linker.site_finder.same_symbol(each)]
            sought.setdefault(name, Sought(name)).add(meant)
    return sought


def _is_template(definition: Definition) -> bool:
    file = definition.file
    return not definition.index and LANGUAGES[file.language].purpose == TEMPLATE and bool(stems_of(file.path))


def _all_uses(session: Session, definitions: list[Definition]) -> list[Link]:
    uses = references_of(session.linker, definitions)
    return uses.links + uses.guesses


class _Place:
    __slots__ = ("at", "line", "name", "path", "rank", "text", "why")

    def __init__(
        self, path: str, text: bytes, at: int, line: int, name: str, why: str, closeness: int, is_qualified: bool
    ) -> None:
        self.path, self.text, self.at, self.line, self.name, self.why = path, text, at, line, name, why
        self.rank = (not is_qualified or why in PROSE, KINDS.index(why), -closeness, reading_order(path), line)


def _search(
    session: Session,
    texts: Texts,
    sought: Sought,
    uses: Collection[Link],
    accepts: PathFilter,
    settled: Collection[tuple[str, int]] | None,
) -> tuple[list[_Place], list[Link]]:
    """One mention for each line that has any, and the uses that are not among `uses`."""
    name, meant = sought.name, sought.definitions
    spelt = name.encode(errors="replace")
    judge = Judge(session.linker, sought, uses)
    familiar = {each.file.path for each in meant} | {link.file.path for link in uses}
    owners = {owner.name for each in meant if (owner := owner_of(each))}
    holders = owners or {name for each in meant for name in module_parts(each.file.path)[-1:]}
    qualifiers = tuple(f"{holder}{mark}".encode(errors="replace") for holder in holders for mark in _QUALIFYING_MARKS)
    places: list[_Place] = []
    for path, text in texts.holding(name, accepts):
        verdicts = judge.verdicts(path, text)
        mentioned = {at: why for at, why in verdicts.items() if why not in EXPLAINED}
        if settled is not None:
            mentioned = {at: why for at, why in mentioned.items() if (path, at) not in settled}
        elif COMMENT in mentioned.values() and session.snapshot.language_of(path):
            file = session.resolver.facts(path)
            for at in [at for at, why in mentioned.items() if why == COMMENT]:
                # A namesake's documentation may still point to the symbol by its qualified name.
                documented = meant if text[at - 1] in b".:#" else file.named(name)
                if any(_documents(file, text, at, each) for each in documented):
                    del mentioned[at]
        if not mentioned:
            continue
        text = hide_secrets(path, text)  # or a mention would tell that a secret holds the word
        mentioned = {at: why for at, why in mentioned.items() if text.startswith(spelt, at)}
        # A file that already deals with the symbol or its class is likelier to mean it.
        closeness = (path in familiar) + any(next(whole_words(text, owner), None) is not None for owner in owners)
        by_line: dict[int, _Place] = {}
        line, counted_to = 1, 0
        for at, why in mentioned.items():
            line, counted_to = line + text.count(b"\n", counted_to, at), at
            place = _Place(path, text, at, line, name, why, closeness, text.endswith(qualifiers, 0, at))
            if line not in by_line or place.rank < by_line[line].rank:
                by_line[line] = place
        places += by_line.values()
    return places, judge.further_uses


def _documents(file: FileFacts, text: bytes, at: int, definition: Definition) -> bool:
    """Whether a place in a comment is in the one above a definition, or in its docstring."""
    if definition.file is not file:
        return False
    if at < definition.start:
        return line_span(definition)[0] - file.line_of(at) <= height_of_comment_above(text, definition.start)
    lines = docstring(text, definition.body, definition.end) if definition.body <= at < definition.end else []
    return bool(lines) and file.line_of(at) < file.line_of(text.find(lines[0] or b"\n", definition.body)) + len(lines)


def _naming_templates(
    session: Session, texts: Texts, sought: Sought, uses: Collection[Link], accepts: PathFilter
) -> Iterator[_Place]:
    template = sought.definitions[0].file.path
    used = {(link.file.path, link.file.line_of(link.at)) for link in uses}
    holding = {path: text for stem in stems_of(template) for path, text in texts.holding(stem, accepts)}
    for path, text in holding.items():
        shown = hide_secrets(path, text)
        verdicts: dict[str, dict[int, str]] = {}
        for at, spelt in spellings_in(shown, template):
            if (path, line := shown.count(b"\n", 0, at) + 1) in used:
                continue
            if spelt not in verdicts:
                (under_this_name := Sought(spelt)).add(sought.definitions)
                verdicts[spelt] = Judge(session.linker, under_this_name, uses).verdicts(path, text)
            if (why := verdicts[spelt].get(at)) and why not in EXPLAINED:
                used.add((path, line))
                yield _Place(path, shown, at, line, spelt, why, 0, is_qualified=not spelt.isidentifier())


def _rows(places: list[_Place]) -> Iterator[Mention]:
    for place in places:
        text = place.text
        start, end = text.rfind(b"\n", 0, place.at) + 1, text.find(b"\n", place.at)
        shown = clip(decode(text[start : end if end >= 0 else None]), len(decode(text[start : place.at])))
        yield Mention(place.path, place.line, place.why, place.name, shown)


def _unsearched(reasons: dict[str, str]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for path in sorted(reasons, key=reading_order):
        by_reason.setdefault(reasons[path], []).append(path)
    return [f"{some(paths, _PATHS_NAMED)}: {reason}" for reason, paths in by_reason.items()]
