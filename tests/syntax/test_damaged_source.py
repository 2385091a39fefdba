"""Broken and extreme source is ordinary input, for the walk and for the resolver."""

import random

import pytest
from support import FAMILIES, damage, sample

from lodemap.catalogue import language_of
from lodemap.languages.loading import extract
from lodemap.syntax.facts import HIDDEN


@pytest.mark.parametrize("family", FAMILIES)
def test_damaged_source_gives_facts_that_lie_inside_it(family):
    chance = random.Random(family)
    for path, source in sample(family).items():
        for _ in range(40) if (language := language_of(path)) else ():
            damaged = damage(source, chance)
            facts = extract(language.name, damaged)
            assert all(0 <= d.start <= d.end <= len(damaged) and d.parent < d.index for d in facts.definitions), damaged
            assert all(d.name or d.flags & HIDDEN for d in facts.definitions), damaged


@pytest.mark.parametrize("family", FAMILIES)
def test_damaged_projects_link_only_to_their_own_files(family, make_project):
    chance = random.Random(family)
    sources = sample(family)
    project = make_project(sources)
    for _ in range(10):
        project.write({path: damage(source, chance) for path, source in sources.items()})
        session = project.session()
        for path in session.snapshot.languages:
            links = session.linker.links(session.snapshot.facts(path))
            assert {link.target.file.path for link in links if link.target} <= sources.keys()


def test_deep_nesting_costs_only_its_own_statement(make_project):
    nested = "[" * 100_000 + "]" * 100_000
    project = make_project({"a.py": f"def before(): ...\nx = {nested}\ndef after():\n    before()\n"})
    assert [row.line for row in project.api.callers("before").results] == [4]
    assert "nested too deeply" in project.cli("status")


def test_a_very_long_chain_of_calls_costs_only_its_own_statement(make_project):
    source = "class A:\n    def on(self):\n        return self\n" + "A()" + ".on()" * 5000 + "\nA().on()\n"
    project = make_project({"a.py": source})
    assert project.api.callers("A.on", limit=10_000).results[-1].line == 5


def test_a_long_chain_of_variables_gives_one_answer_from_either_end(make_project):
    steps = "".join(f"v{n + 1} = v{n}.on()\n" for n in range(1500))
    classes = (
        "class A:\n    def on(self):\n        return self\n    def end(self): ...\nclass B:\n    def end(self): ...\n"
    )
    project = make_project({"a.py": f"{classes}v0 = A()\n{steps}v1500.end()\n"})
    assert [row.line for row in project.api.callers("A.end").results] == [1508]


def test_a_body_outlives_a_syntax_error_among_its_parameters(make_project):
    source = "class A {\n void run(half: int, A first, A last) {\n last.size();\n stop();\n }\n void stop() {}\n}\n"
    project = make_project({"A.java": source})
    assert [row.line for row in project.api.callees("A.run").results] == [4]
