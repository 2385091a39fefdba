"""Turns a name from one way of joining its words into another."""

import re


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def pascal_case(kebab: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in kebab.split("-"))
