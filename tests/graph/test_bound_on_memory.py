import weakref

from lodemap.graph.passes import Passes


def linkers_made(project, work, max_weight):
    session, made = project.session(), []

    def linker(snapshot):
        made.append(session.linker_of(session.resolver_of(snapshot)))
        return made[-1]

    passes = Passes(session.snapshot.emptied(), linker, lambda: 1, session.progress, max_weight)
    list(passes.run(work, list(session.snapshot.languages)))
    return len(made)


def test_a_pass_starts_afresh_when_it_holds_too_much_but_keeps_what_every_file_needs(make_project):
    files = {f"m{number}.py": "def f(): pass\n" for number in range(10)}
    project = make_project(files)
    assert linkers_made(project, lambda linker, path: linker.resolver.facts(path).path, 1) == 5
    assert linkers_made(project, lambda linker, _: len(list(map(linker.resolver.facts, files))), 1) == 1


def test_what_a_pass_held_is_freed_before_it_starts_afresh(make_project):
    session = make_project({f"m{number}.py": "def f(): pass\n" for number in range(40)}).session()
    resolvers, still_alive = [], []

    def linker(snapshot):
        still_alive.append(sum(earlier() is not None for earlier in resolvers))
        resolvers.append(weakref.ref(resolver := session.resolver_of(snapshot)))
        return session.linker_of(resolver)

    passes = Passes(session.snapshot.emptied(), linker, lambda: 1, session.progress, 1)
    list(passes.run(lambda linker, path: linker.resolver.facts(path).path, list(session.snapshot.languages)))
    assert still_alive == [0] * 20
