"""The edges from one repository of a workspace to the others, for `architecture` and `map`."""

from __future__ import annotations

from collections import Counter
from typing import Final

from lodemap.operations.orient.recalling import recalled
from lodemap.operations.results import Labelled, plain
from lodemap.operations.session import Session
from lodemap.operations.siblings.evidence import Evidence, Used
from lodemap.operations.siblings.rows import folder_from
from lodemap.orient.answers import Codemap, Connection
from lodemap.orient.budget import within_budget

_MOST_NAMES: Final = 3


def add_connections(root: str, evidence: Evidence, labelled: Labelled, max_chars: int | None) -> None:
    """To each repository's architecture, or to its map, which has `max_chars`."""
    for user in evidence.sessions:
        if found := _connections_from(root, user, evidence):
            own = labelled.answers[user[:-1]]
            whole = own._replace(connections=found + own.connections)
            labelled.answers[user[:-1]] = _cut_again(whole, max_chars) if max_chars else whole
    labelled.notes += evidence.notes


def _cut_again(codemap: Codemap, max_chars: int) -> Codemap:
    cut = within_budget(codemap, max_chars - len(str(codemap.omitted)), plain)
    return cut._replace(omitted=dict(Counter(codemap.omitted) + Counter(cut.omitted)))


def _connections_from(root: str, user: str, evidence: Evidence) -> list[Connection]:
    """Their paths are from the user's folder. A package's site is the manifest that declares it."""
    found = []
    for library, declared in sorted(evidence.libraries_of(user).items()):
        folder, names = folder_from(user, library), [each.name for each in declared[:_MOST_NAMES]]
        first = declared[0]
        manifest = f"{folder}/{evidence.packages(library).offered[first.package]}"
        found.append(Connection(".", folder, "package", len(declared), names, first.path, first.line, manifest))
    if evidence.services_of(user):
        from lodemap.operations.siblings.joint import joint_session

        uses = evidence.reached_from(user, with_services=True)
        session = joint_session(root, user, evidence.sessions, uses)
        found += recalled(session, ("connections",), lambda _: _sent(session, user, uses))
    return found


def _sent(session: Session, user: str, uses: dict[str, Used]) -> list[Connection]:
    from lodemap.files.roles import is_production
    from lodemap.orient.services import connections_of, messages_between

    paths = set(filter(is_production, session.snapshot.languages))
    senders = {path for path in paths if path.startswith(user)}
    allowed = tuple({*uses[user].libraries, *uses[user].services})
    receivers = {path for path in paths if path.startswith(allowed)}
    services = {folder.rstrip("/") for folder in uses}
    return [
        each._replace(
            from_=".",
            to=folder_from(user, each.to),
            path=each.path.removeprefix(user),
            target_path=folder_from(user, each.target_path),
        )
        for each in connections_of(messages_between(services, session.linker, senders, receivers))
    ]
