import random
from itertools import pairwise, product

import pytest

from lodemap.graph.digraphs import cyclic_groups, reaches, shortest_cycle, successors_in

NAMES = "abcdefghij"


@pytest.mark.parametrize("seed", range(50))
def test_walks_agree_with_a_table_of_all_distances(seed):
    chance = random.Random(seed)
    edges = sorted({(chance.choice(NAMES), chance.choice(NAMES)) for _ in range(chance.randint(0, 22))})
    hops = dict.fromkeys(edges, 1)
    for middle, a, b in product(NAMES, repeat=3):
        if (a, middle) in hops and (middle, b) in hops:
            hops[a, b] = min(hops.get((a, b), 99), hops[a, middle] + hops[middle, b])
    successors = successors_in(edges)

    groups = {frozenset(b for b in NAMES if (a, b) in hops and (b, a) in hops) for a in NAMES}
    assert sorted(map(sorted, cyclic_groups(successors))) == sorted(sorted(group) for group in groups if len(group) > 1)
    for a, b in product(NAMES, repeat=2):
        assert reaches(successors, a, b) == (a == b or (a, b) in hops)
    for name in NAMES:
        cycle = shortest_cycle(successors, name, 3)
        if hops.get((name, name), 99) > 3:
            assert cycle is None
        else:
            assert (cycle[0], cycle[-1], len(cycle)) == (name, name, hops[name, name] + 1)
            assert set(pairwise(cycle)) <= set(edges)


def test_a_cycle_may_be_longer_than_pythons_stack():
    names = [str(number) for number in range(20_000)]
    ring = successors_in(pairwise([*names, "0"]))
    assert cyclic_groups(ring) == [set(names)]
    assert shortest_cycle(ring, "0", len(names)) == [*names, "0"]
