"""Resolution examples that carry their expectations in comments.

`@label` marks the line of a definition. `name->label` says that the call of `name` on that line links there and
nowhere else; several targets are joined by `|`. `name->external`, `name->local` and `name->unknown` say why a call has
no sure link. `name=>label` says the same of a use that is not a call.
"""

import re
from collections import defaultdict

from support import split_files

from lodemap.resolve.links import SURE

_EXPECTATION = re.compile(r"(?<!\S)([^\s>]+?)([-=])>([a-z][\w.|-]*)(?!\S)")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--|/\*|<!--|\{/\*|\(\*|!)\s(.*)")


def check_links(make_project, text):
    """Assert every expectation, and that the references of each target lead back to the site."""
    labels, expected = {}, {}
    for path, content in split_files(text).items():
        for number, line in enumerate(content.split("\n"), 1):
            comment = found[1] if (found := _COMMENT.search(line)) else ""
            for label in re.findall(r"(?<!\S)@([a-z][\w.-]*)", comment):
                labels[label] = f"{path}:{number}"
            for name, arrow, targets in _EXPECTATION.findall(comment):
                expected[path, number, name, arrow == "-"] = targets.split("|")
    assert expected, "the example expects nothing"
    project = make_project(text)
    session = project.session()
    linker = session.linker
    sites = defaultdict(list)
    for path in {path for path, *_ in expected}:
        for link in linker.links(session.snapshot.facts(path)):
            sites[path, link.file.line_of(link.at), link.name, link.role in ("call", "new")].append(link)
    actual = {site: sorted({_outcome(link) for link in _best(sites[site])}) for site in expected}
    wanted = {site: sorted({labels.get(target, target) for target in targets}) for site, targets in expected.items()}
    faults = [f"{site[:3]}: {actual[site]}, not {wanted[site]}" for site in expected if actual[site] != wanted[site]]
    assert not faults, "\n".join(faults)
    for link in (link for site in expected for link in sites[site] if link.target and link.score >= SURE):
        if link.target.name:
            back = {(found.file.path, found.at) for found in linker.references(link.target).links}
            assert (link.file.path, link.at) in back, f"the references of {link.target} miss {link.name}"
    return project


def _best(links):
    return [link for link in links if link.score >= SURE] or links


def _outcome(link):
    if link.target is None:
        return link.via
    return f"{link.target.file.path}:{link.target.line}" if link.score >= SURE else "unknown"
