"""Sites, the places where a file names something, and links, which say what is named there."""

from typing import Final, NamedTuple

from lodemap.resolve.roles import Role
from lodemap.syntax.expressions import (
    CALLING,
    NAME,
    NEW,
    TYPE_NAME,
    VALUE_NAMES,
    Expr,
    called_name,
    lookup_names,
    name_in,
)
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import AT, IDENTIFIER, OP

SURE: Final = 0.5  # a link that scores less is a guess
BY_NAME: Final = 0.93  # about the share of links by a unique name that compilers and traces confirm

# The role, the naming expression, and the whole call or else the naming expression again.
Site = tuple[str, Expr, Expr]


class Link(NamedTuple):
    file: FileFacts
    at: int
    name: str
    role: str  # see `roles`
    target: Definition | None
    score: float
    via: str  # without a target: external, local or unknown
    site: Expr  # the whole call, or the naming expression


def named_by(link: Link) -> Expr:
    """The naming expression of a link's site."""
    return called_name(link.site) if link.site[OP] in CALLING else link.site


def all_sites(file: FileFacts, name: str | None = None) -> list[Site]:
    return call_sites(file, name) + read_sites(file, name) + other_sites(file, name)


def call_sites(file: FileFacts, name: str | None = None) -> list[Site]:
    sites = []
    for part in file.parts_naming(name):
        for call in part.calls:
            named = called_name(call)
            if name is None or named[IDENTIFIER] == name:
                sites.append((Role.NEW if call[OP] == NEW else Role.CALL, named, call))
    return sites


def read_sites(file: FileFacts, name: str | None = None) -> list[Site]:
    parts = file.parts_naming(name)
    uses = [use for part in parts for use in part.uses if name is None or use[IDENTIFIER] == name]
    if not uses:
        return []
    bases = {named[AT] for part in parts for d in part.definitions for base in d.bases if (named := name_in(base))}
    return [
        (Role.INHERIT if use[AT] in bases else Role.READ if use[OP] in VALUE_NAMES else Role.TYPE, use, use)
        for use in uses
    ]


def bare_keys(file: FileFacts) -> list[str]:
    """What a file looks up without a qualifier: all that it can take from a namespace that it imports whole."""
    named = [*file.uses, *[called_name(call) for call in file.calls]]
    return sorted({key for site in named if site[OP] in (NAME, TYPE_NAME) for key in lookup_names(site)})


def other_sites(file: FileFacts, name: str | None = None) -> list[Site]:
    listed = [*[(Role.WRITE, part.writes) for part in file.parts_naming(name)], (Role.IMPORT, file.imports)]
    return [(role, site, site) for role, sites in listed for site in sites if name is None or site[IDENTIFIER] == name]
