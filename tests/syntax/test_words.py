import random

import pytest

from lodemap.syntax import words


@pytest.mark.parametrize("at_once", [True, False])
def test_every_word_is_found_though_words_overlap(monkeypatch, at_once):
    monkeypatch.setattr(words, "_CAN_MATCH_AT_ONCE", at_once and words._CAN_MATCH_AT_ONCE)
    chance = random.Random(1)

    def text(longest):
        return "".join(chance.choices("abé ", k=chance.randint(1, longest)))

    for _ in range(200):
        wanted, source = [text(4) for _ in range(chance.randrange(6))], text(30)
        assert words.Words(*wanted).found_in(source.encode()) == {word for word in wanted if word in source}
