import random

from lodemap.resolve.memo import MAX_DEPTH, Memo


def reach(memo, edges, node):
    """The nodes reachable from a node, in an order that shows where each cycle was entered."""

    def compute(node, _):
        return tuple(dict.fromkeys([node, *(each for target in edges[node] for each in reach(memo, edges, target))]))

    return memo.get(node, (), compute, node, None)


def test_answers_do_not_depend_on_the_order_of_asking():
    for seed in range(200):
        chance = random.Random(seed)
        nodes = list(range(9))
        edges = {node: chance.sample(nodes, chance.randint(0, 3)) for node in nodes}
        alone = {node: reach(Memo(), edges, node) for node in nodes}
        shared = Memo()
        assert {node: reach(shared, edges, node) for node in chance.sample(nodes, len(nodes))} == alone, seed


def test_a_chain_that_was_cut_short_is_not_remembered():
    length = MAX_DEPTH + 10
    edges = {node: [node + 1] for node in range(length)} | {length: []}
    memo = Memo()
    assert len(reach(memo, edges, 0)) == MAX_DEPTH
    assert reach(memo, edges, 20) == tuple(range(20, length + 1))
