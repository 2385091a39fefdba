"""Puts a question to a folder: one project, or a workspace of several repositories."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Final

from lodemap.catalogue import is_code
from lodemap.conventions import DEPENDENCY_FOLDERS
from lodemap.errors import LodemapError, UsageError
from lodemap.files.listing import entry_names
from lodemap.files.root import find_root, holds_checkout, require_project
from lodemap.operations.cells import with_cells
from lodemap.operations.parameters import parameters
from lodemap.operations.registry import Operation
from lodemap.operations.results import Labelled
from lodemap.operations.session import Listener, Session, is_fatal

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from lodemap.operations.siblings.evidence import Evidence

LOOSE_FILES: Final = "."  # the name for a workspace's files that are in none of its repositories
_SEARCH_DEPTH: Final = 3  # enough for host/owner/name
_PLACE_PARAMETERS: Final = ("symbol", "target", "path", "paths", "about", "cites", "from_", "to")
_ABOUT_ANY_SYMBOL: Final = frozenset(
    {"def", "source", "outline", "explore", "callers", "callees", "refs", "implementers", "supertypes"}
)
_FOLLOWING_LINKS: Final = ("callers", "callees", "refs", "impact", "trace")
_SHOWING_CONNECTIONS: Final = ("architecture", "map")


class Workspace:
    """A folder's sessions, each opened when first needed. One question at a time."""

    def __init__(self, folder: str | None, executor: Executor | None = None) -> None:
        self.root = find_root(folder)
        self._root_was_named = folder is not None
        self._executor = executor
        self._sessions: dict[str, Session] = {}

    def repositories(self) -> list[str]:
        """The folders of the repositories here, or nothing if this is one project."""
        if holds_checkout(self.root):
            return []
        require_project(self.root)
        found = set(_survey(self.root))
        # Source beside a single repository is one project that has a checkout in it.
        if LOOSE_FILES in found and len(found) <= 2:
            return []
        return sorted(found, key=lambda name: (name == LOOSE_FILES, name))

    def session(self, repo: str | None = None) -> Session:
        repo = repo or LOOSE_FILES
        if repo not in self._sessions:
            root = os.path.normpath(os.path.join(self.root, repo))
            self._sessions[repo] = Session(root, self._executor, self._root_was_named)
        return self._sessions[repo]

    @property
    def sessions(self) -> list[Session]:
        return list(self._sessions.values())

    def ask(
        self,
        operation: Operation,
        arguments: dict[str, Any],
        listener: Listener,
        *,
        repo: str | None = None,
        no_sync: bool = False,
        only_one: bool = False,
    ) -> Any:
        """The operation's answer. In a workspace it is `Labelled`, unless `repo` or the operation allows only one."""
        function = operation.function
        arguments = {
            parameter.name: parameter.checked(arguments.get(parameter.name, parameter.default))
            for parameter in parameters(function)
        }

        question = _Question(self, operation, listener, no_sync)
        try:
            return self._answer(question, dict(arguments), repo, only_one)
        except LodemapError as error:
            if not getattr(error, "retry", False):
                raise
        finally:
            question.finish()
        # An index was found damaged and set aside, so this builds another.
        return self._answer(_Question(self, operation, listener, no_sync), arguments, repo, only_one)

    def _answer(self, question: _Question, arguments: dict[str, Any], repo: str | None, only_one: bool) -> Any:
        operation = question.operation
        if operation.scope == "folder" and repo is None:
            return question.answer(None, arguments)
        names = self.repositories()
        if operation.name in _ABOUT_ANY_SYMBOL and (names or os.path.exists(os.path.join(self.root, ".gitmodules"))):
            # Among several repositories, a symbol is taken for a library's only if none of them defines it.
            question.symbol_may_be_librarys = False
            try:
                return self._answer_among(question, names, dict(arguments), repo, only_one)
            except LodemapError as error:
                if is_fatal(error):
                    raise
            question.symbol_may_be_librarys = True
        return self._answer_among(question, names, arguments, repo, only_one)

    def _answer_among(
        self, question: _Question, names: list[str], arguments: dict[str, Any], repo: str | None, only_one: bool
    ) -> Any:
        operation = question.operation
        if not names and repo is None:
            return question.answer(None, arguments)
        if arguments.get("path") in names:
            arguments["path"] += "/"
        if repo is not None:
            repo = self.named(repo, names)
            return question.answer(repo, self._relative_to(repo, arguments))
        if only_one or operation.scope != "each":
            names, arguments = self._narrowed(names, arguments)
            if len(names) > 1:
                raise UsageError(f"This folder holds several repositories. Set repo to one of: {', '.join(names)}.")
            return question.answer(names[0], arguments)
        if operation.name in _FOLLOWING_LINKS:
            return self._with_crossings(question, names, arguments)
        asked, arguments = self._narrowed(names, arguments)
        labelled = gather(asked, lambda name: question.answer(name, arguments))
        budget = arguments.get("budget")
        if budget and len(labelled.answers) > 1:
            headings = sum(len(name) + 4 for name in labelled.answers) + sum(len(note) + 1 for note in labelled.notes)
            shared = {**arguments, "budget": max(1, (budget - headings) // len(labelled.answers))}
            labelled.answers.update({name: question.answer(name, shared) for name in labelled.answers})
        if operation.name in _SHOWING_CONNECTIONS and asked == names and not arguments.get("path"):
            from lodemap.operations.siblings.connections import add_connections

            add_connections(self.root, question.evidence(labelled.answers), labelled, arguments.get("max_chars"))
        return labelled

    def _with_crossings(self, question: _Question, names: list[str], arguments: dict[str, Any]) -> Labelled:
        """Each repository's own answer, with its links to the others."""
        from lodemap.operations.siblings.crossing import Crossings

        arguments = {**arguments, **self._from_workspace(names, arguments)}
        evidence = question.evidence(names)

        def places(parameter: str) -> dict[str, str | None]:
            given = {parameter: arguments.get(parameter)}
            asked, given = self._narrowed(names, given)
            return {name + "/": given[parameter] for name in asked if name + "/" in evidence.sessions}

        crossings = Crossings(self.root, evidence, question.operation, arguments)
        found = {user[:-1]: each for user, each in crossings.find(*map(places, ("symbol", "path", "to"))).items()}
        asked, given = names, arguments
        if found and len(self._implied(arguments, names)) > 1:
            asked = []
        else:
            asked, given = self._narrowed(names, arguments)

        def answer(name: str) -> Any:
            try:
                own: Any = question.answer(name, given) if name in asked else None
            except LodemapError as error:
                if name not in found or is_fatal(error):
                    raise
                own = None
            whole = found[name].added_to(own, arguments["limit"]) if name in found else own
            users = [f"{user}/" for user, each in found.items() if name + "/" in each.homes]
            return (
                whole._replace(notes=[*whole.notes, f"Other repositories have more: see {', '.join(users)}."])
                if users
                else whole
            )

        labelled = gather([name for name in names if name in asked or name in found], answer)
        labelled.notes += evidence.notes
        return labelled

    def _from_workspace(self, names: list[str], arguments: dict[str, Any]) -> dict[str, str]:
        """The symbols that an answer gave from a sibling, as in `../api/app.py:12`, with paths from the workspace."""
        given = {key: text for key in ("symbol", "to") if (text := arguments.get(key) or "").startswith("../")}
        return {
            key: whole
            for key, text in given.items()
            for name in names
            if self._implied({key: (whole := posixpath.normpath(f"{name}/{text}"))}, names)
        }

    def _narrowed(self, names: list[str], arguments: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
        """The repositories to ask, and the arguments as they take them."""
        implied = self._implied(arguments, names)
        if len(implied) > 1:
            raise UsageError(f"Ask about one repository at a time, not {' and '.join(implied)}.")
        return (implied, self._relative_to(implied[0], arguments)) if implied else (names, arguments)

    def named(self, repo: str, names: list[str]) -> str:
        """The repository with this folder, or with this last part of it."""
        repo = repo.rstrip("/")
        matches = [name for name in names if name == repo] or [name for name in names if name.endswith("/" + repo)]
        if len(matches) == 1:
            return matches[0]
        if not names:
            raise UsageError(f"{self.root} is one project, so there is no repo to choose.")
        raise UsageError(f"{repo!r} does not name one repository here. Choose from: {', '.join(matches or names)}.")

    def _implied(self, arguments: dict[str, Any], names: list[str]) -> list[str]:
        """The repositories whose folders open the paths in a question, as in `api/src/app.py:12`."""
        places = [place for name in _PLACE_PARAMETERS for place in _listed(arguments.get(name))]
        return sorted({name for name in names for place in places if self._inside(name, place) is not None})

    def _inside(self, repo: str, place: str) -> str | None:
        for prefix in (repo + "/", os.path.join(self.root, repo, "")):
            if repo != LOOSE_FILES and place.startswith(prefix):
                return place.removeprefix(prefix)
        return None

    def _relative_to(self, repo: str, arguments: dict[str, Any]) -> dict[str, Any]:
        def shortened(place: str) -> str:
            rest = self._inside(repo, place)
            # A repository often holds a package of its own name, and answers give paths from its root.
            file = place.partition("#")[0].partition(":")[0].partition("*")[0]
            is_own = not os.path.isabs(place) and os.path.lexists(os.path.join(self.root, repo, file))
            return place if rest is None or is_own else rest

        changed = dict(arguments)
        for name in _PLACE_PARAMETERS:
            if value := arguments.get(name):
                changed[name] = shortened(value) if isinstance(value, str) else [shortened(item) for item in value]
        return changed

    def close(self) -> None:
        while self._sessions:
            self._sessions.popitem()[1].close()


class _Question:
    """Begins each session once, so that a question checks each repository's disk once."""

    def __init__(self, workspace: Workspace, operation: Operation, listener: Listener, no_sync: bool) -> None:
        self.operation = operation
        self._workspace, self._listener, self._no_sync = workspace, listener, no_sync
        self.symbol_may_be_librarys = True
        self._begun: list[Session] = []

    def session(self, repo: str | None) -> Session:
        session = self._workspace.session(repo)
        if session not in self._begun:
            session.begin(self._listener, self._no_sync)
            self._begun.append(session)
        session.symbol_may_be_librarys = self.symbol_may_be_librarys
        return session

    def answer(self, repo: str | None, arguments: dict[str, Any]) -> Any:
        session = self.session(repo)
        if self.operation.name in _FOLLOWING_LINKS and os.path.exists(os.path.join(session.root, ".gitmodules")):
            from lodemap.operations.siblings.submodules import answer_with_submodules

            def session_at(folder: str) -> Session:
                return self.session(posixpath.normpath(f"{repo or LOOSE_FILES}/{folder}"))

            return answer_with_submodules(self.operation, arguments, session_at)
        return with_cells(session, self.operation.function(session, **arguments))

    def evidence(self, names: Iterable[str]) -> Evidence:
        from lodemap.operations.siblings.evidence import Evidence

        return Evidence({name + "/": self.session(name) for name in names if name != LOOSE_FILES})

    def finish(self) -> None:
        for session in self._begun:
            session.finish()


def gather(names: list[str], answer: Callable[[str], Any]) -> Labelled:
    """Each repository's answer. It is an error only if none of them has one."""
    answers: dict[str, Any] = {}
    failures: dict[str, list[str]] = {}
    for name in names:
        try:
            answers[name] = answer(name)
        except LodemapError as error:
            if is_fatal(error):
                raise
            failures.setdefault(str(error), []).append(name)
    notes = [f"{', '.join(failed)}: {message}" for message, failed in failures.items()]
    if not answers:
        raise LodemapError(*notes)
    return Labelled(answers, notes)


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _survey(root: str, folder: str = "") -> Iterator[str]:
    """The repositories under a folder, and `LOOSE_FILES` for each place that has source outside them."""
    names = entry_names(os.path.join(root, folder)) or []
    if (".git" in names or ".git/" in names) and holds_checkout(os.path.join(root, folder)):
        yield folder.rstrip("/")
        return
    if any(map(is_code, names)):
        yield LOOSE_FILES
        if folder:  # source, so looking further than one step would slow every question
            inner = (folder + name for name in names if name[-1] == "/")
            yield from (each[:-1] for each in inner if os.path.lexists(os.path.join(root, each, ".git")))
            return
    if folder.count("/") < _SEARCH_DEPTH:
        for name in names:
            if name[-1] == "/" and name[0] != "." and name not in DEPENDENCY_FOLDERS:
                yield from _survey(root, folder + name)
