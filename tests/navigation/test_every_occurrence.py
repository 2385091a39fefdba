"""Each whole-word occurrence of a name is a link, a guess, proven to be something else, or a mention."""

import random
import re

import pytest
from support import FAMILIES, sample

from lodemap.mentions import texts
from lodemap.resolve.excerpts import doc
from lodemap.resolve.monikers import moniker, visible_definitions
from lodemap.syntax.facts import ASSIGNED, LOCAL

NAMES_DRAWN = 15
STRAY_FILES = ("notes.md", "page.html", "app.yaml", "rules.drl", "Makefile", "data/x.json")
STRAY_LINES = ("{}", "x.{}(1)", "'{}'", "é {}é", "“{}”", "用{}吧", "a-{}-b", "{0}_x {0}", "x{0} X{0}", "# {}\r")


def is_something_else(session, path, at, name, meant, line):
    """Proof that does not go through the search for mentions: all of the file is linked, and its tables are read."""
    if path not in session.snapshot.languages:
        return False
    namesakes = session.snapshot.facts(path).named(name)
    documentation = "\n".join(doc(each, session.snapshot.source(path)) for each in namesakes)
    if name in documentation and line.strip(' \t/*#"') in documentation:
        return True
    file = session.snapshot.facts(path)
    here = (at, at - 1)  # `$size` begins before its name
    links = [link for link in session.linker.first_pass().links(file) if link.at in here and link.name == name]
    if links:
        return all(link.via != "unknown" and link.target not in meant for link in links)
    if any(each.at in here for each in file.named(name)):
        return True
    around = (scope.names.get(name, ()) for scope in file.scope_at(at).outwards() if scope.names)
    is_local = any(binding[0] in (LOCAL, ASSIGNED) for bindings in around for binding in bindings)
    is_local |= any(parameter[0] == name for parameter in file.scope_at(at).parameters)
    is_in_import_path = any(name in site[3] and site[3] in line for site in file.imports)
    return is_in_import_path or (is_local and not re.search(rb"[^.]\.$", session.snapshot.source(path)[:at]))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("family", FAMILIES)
def test_every_occurrence_is_accounted_for(family, seed, make_project, monkeypatch):
    monkeypatch.setattr(texts, "MOST_UNPOSTED", 3)  # so that some files have postings and some don't
    chance, files = random.Random(f"{family} {seed}"), sample(family)
    project = make_project(files)
    snapshot = project.session().snapshot
    symbols = [
        (moniker(each), each.name)
        for path in snapshot.languages
        for each in visible_definitions(snapshot.facts(path))
        if re.fullmatch(r"[A-Za-z_]\w*", each.name) and each.kind != "constructor" and each.name != "default"
    ]
    for symbol, name in chance.sample(symbols, min(NAMES_DRAWN, len(symbols))):
        stray, lines = chance.choice(STRAY_FILES), [chance.choice(STRAY_LINES).format(name) for _ in range(3)]
        files[stray] = files.get(stray, b"") + "\n".join([*lines, ""]).encode()
        project.write({stray: files[stray]})
        answer = project.api.refs(symbol, limit=10**6)
        reported = {(row.path, row.line) for row in (*answer.results, *answer.guesses, *answer.mentions)}
        session = project.session()
        meant = {
            each
            for path in session.snapshot.languages
            for each in session.snapshot.facts(path).named(name)
            if moniker(each) == symbol
        }
        for path, data in files.items():
            text = data.decode()
            for found in re.finditer(rf"(?<![A-Za-z0-9_é]){name}(?![A-Za-z0-9_é])", text):
                number, at = text.count("\n", 0, found.start()) + 1, len(text[: found.start()].encode())
                line = text.split("\n")[number - 1]
                assert (path, number) in reported or is_something_else(session, path, at, name, meant, line), (
                    symbol,
                    path,
                    line,
                )
        for row in answer.mentions:
            assert row.name in files[row.path].decode().split("\n")[row.line - 1], (symbol, row)
