"""Finds the models that a task such as "add a rating field to recipes" is about."""

from __future__ import annotations

from typing import Final

from lodemap.files.roles import is_migration
from lodemap.search.words import stem, terms, words
from lodemap.syntax.facts import CLASS_KINDS, VARIABLE_KINDS, Definition

FEWEST_FIELDS: Final = 3

_FIELD_TERMS: Final = frozenset(terms("field column attribute property"))
_CHANGE_TERMS: Final = frozenset(terms("add new rename remove drop delete introduce expose"))
_STORED_TERMS: Final = frozenset(terms("model entity db table"))
_MODEL_TERMS: Final = _STORED_TERMS | frozenset(terms("schema record dto"))  # `RecipeModel` is named "recipe"
_ACCESS_TERMS: Final = frozenset(terms("create update get list edit save new add set patch find one all"))


def subject_of_field_change(title: str) -> str:
    """The words that may name the model. Empty for any other task."""
    said = set(terms(title))
    if said.isdisjoint(_FIELD_TERMS) or said.isdisjoint(_CHANGE_TERMS):
        return ""
    spoken = title.split()
    after = max(
        (at + 1 for at, word in enumerate(spoken[:-1]) if word in ("to", "on", "of", "from", "in", "for")), default=0
    )
    return " ".join(word for word in spoken[after:] if (_FIELD_TERMS | _CHANGE_TERMS).isdisjoint(terms(word)))


def telling_terms(name: str) -> list[str]:
    """Those of a model's name that say what it is a model of."""
    return [term for term in map(stem, words(name)) if term not in _MODEL_TERMS]


def models_named(subject: str, definitions: list[Definition]) -> list[Definition]:
    """Those whose names are most like some words: what is stored comes first, and then what has most fields."""
    asked = set(telling_terms(subject))

    def likeness(model: Definition) -> float:
        name = set(telling_terms(model.name))
        return len(name & asked) / max(1, len(name | asked))

    def is_stored(model: Definition) -> bool:
        return not _STORED_TERMS.isdisjoint(terms(model.file.path))

    sizes = {model: len(fields_of(model)) for model in definitions if likeness(model)}
    with_fields = [model for model, size in sizes.items() if size >= FEWEST_FIELDS]
    best = max(map(likeness, with_fields), default=0.0)
    models = [model for model in with_fields if likeness(model) == best]
    models = [model for model in models if not is_migration(model.file.path)] or models
    models.sort(key=lambda model: (not is_stored(model), -sizes[model]))
    # A class of Active Record or Eloquent takes its fields from its table.
    mapped = (m for m in sizes if m not in with_fields and m.kind == "class" and likeness(m) == best and is_stored(m))
    return [*models[:1], *mapped, *models[1:]]


def fields_of(model: Definition) -> list[Definition]:
    """Those of a class, or of the object from which a call such as `pgTable` or `z.object` makes a constant."""
    definitions = model.file.definitions
    inside = (d for d in definitions if d.kind == "object" and model.start <= d.start < model.end)
    owner = model if model.kind in CLASS_KINDS else min(inside, key=lambda d: d.start, default=model)
    members = (d for d in definitions if d.parent == owner.index and d.kind in VARIABLE_KINDS)
    return list({d.name: d for d in members if not d.name.startswith("__") and not d.name.isupper()}.values())


def is_about(segments: list[str], model: Definition) -> bool:
    """Whether a URL ends in the model itself, as `/recipes/{id}` and `/recipes.updateRecipe` do."""
    name = telling_terms(model.name)
    for segment in reversed(segments):
        if said := set(map(stem, words(segment))) - (_ACCESS_TERMS - set(name)):
            return name[-1] in said and said <= set(name) <= set(terms(" ".join(segments)))
    return False
