import pytest

from lodemap.search.query import Query
from lodemap.search.words import stem, terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("readFile read_file READ_FILE", ["read", "file"] * 3),
        ("HTTPServer.parseURLs(utf8)", ["http", "server", "parse", "urls", "utf", "8"]),
        ("where is the self.__init__?", ["init"]),
        ("\ufeffgrößeBerechnen — получитьДанные", ["grösse", "berechnen", "получить", "данные"]),
        ("用户密码，नमस्ते", ["用户", "户密", "密码", "नमस्ते"]),
        ("x" * 101, []),
    ],
)
def test_identifiers_come_apart_into_words(text, expected):
    assert words(text) == expected


def test_an_identifier_is_also_one_term():
    assert terms("read_file") == terms("readFile") == ["read", "file", "readfil"]


@pytest.mark.parametrize(
    "family",
    ["hash hashed hasher hashers", "format formatter formatting", "log logger", "connect connector connection"],
)
def test_a_doer_meets_its_deed(family):
    assert {stem(word) for word in family.split()} == {family.split()[0]}


def test_a_header_is_no_head():
    assert stem("headers") == "header"


@pytest.mark.parametrize(
    ("question", "requested"),
    [
        ("tests for password hashing", "test"),
        ("where are the unit tests of hashing", "test"),
        ("test for hashing", "test"),
        ("password hashing tests", "test"),
        ("how is hashing tested?", "test"),
        ("example of a client", "example"),
        ("docs about caching", "doc"),
        ("test client cookies", ""),
        ("how are tests discovered", ""),
        ("the runner that finds the tests", ""),
        ("tests", ""),
    ],
)
def test_a_question_may_ask_for_a_sort_of_file(question, requested):
    assert Query(question).requested == requested
