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


def test_a_chain_longer_than_the_stack_is_followed_to_its_end():
    length = 4 * MAX_DEPTH
    edges = {node: [node + 1] for node in range(length)} | {length: []}
    assert reach(Memo(), edges, 0) == tuple(range(length + 1))


def test_a_cycle_longer_than_the_stack_is_cut_short():
    length = 2 * MAX_DEPTH
    edges = {node: [(node + 1) % length] for node in range(length)}
    assert reach(Memo(), edges, 0) == tuple(range(MAX_DEPTH))
