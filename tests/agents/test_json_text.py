import json
import random

import pyjson5

from lodemap.surfaces.install.json_text import Document, Scaffold

GAPS = ["", "", " ", "\n", "\r\n", "\n\t", " /* , } */ ", ' // "a": {\n']


def spell(value, choose):
    """JSON with comments, odd spacing and trailing commas."""

    def gap():
        return choose.choice(GAPS)

    if not isinstance(value, dict):
        return json.dumps(value)
    members = [f"{gap()}{json.dumps(key)}{gap()}:{gap()}{spell(item, choose)}{gap()}" for key, item in value.items()]
    return "{" + ",".join(members) + (choose.choice(["", ","]) if members else "") + gap() + "}"


def some_object(choose, depth=3):
    keys = choose.sample(["a", "b", "c"], choose.randint(0, 3)) if depth else []
    return {key: some_object(choose, depth - 1) if key != "c" else ["/* \\", ",]"] for key in keys}


def test_an_insertion_adds_one_value_and_its_removal_restores_the_text():
    choose = random.Random(6)
    for _ in range(1500):
        data, keys = some_object(choose), choose.choices("ab", k=choose.randint(1, 2))
        text = choose.choice(GAPS) + spell(data, choose) + choose.choice(GAPS)
        changed, scaffold = Document(text, "jsonc").insert(keys, "new", {"x": [1]})
        container = data
        for key in keys:
            container = container.setdefault(key, {})
        container["new"] = {"x": [1]}
        assert pyjson5.loads(changed) == data
        assert Document(changed, "jsonc").remove(keys, lambda key, _: key == "new", scaffold) == text


def test_a_member_can_be_removed_from_any_place():
    choose = random.Random(7)
    for _ in range(1500):
        keys = ["new", *choose.sample("abc", choose.randint(0, 3))]
        choose.shuffle(keys)
        text = spell({"servers": dict.fromkeys(keys, 1)}, choose)
        rest = Document(text, "jsonc").remove(["servers"], lambda key, _: key == "new", Scaffold(0, "", ""))
        assert pyjson5.loads(rest) == {"servers": {key: 1 for key in keys if key != "new"}}
