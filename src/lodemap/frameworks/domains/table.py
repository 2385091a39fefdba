"""Tables and columns. SQL that names one means its declarations, and the models that are mapped to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from lodemap.files.roles import is_migration
from lodemap.resolve.joining import Domain, noted_providers
from lodemap.syntax.expressions import Expr
from lodemap.syntax.facts import Definition, FileFacts
from lodemap.syntax.fields import NORMAL_KEY, OPERANDS
from lodemap.syntax.joins import USES, keys_provided_by

# Stands for a Django application's label in a table's name, as in `*_order`. The label comes from the file's path.
OF_APPLICATION: Final = "*"


class Tables(Domain):
    topic = "database"
    joins_all = True
    is_renamable = False  # a model's name is not the database's

    def providers(self, use: Expr, file: FileFacts) -> Sequence[Definition]:
        """A use with an operand is a model's own, and means no model. The files of models are those with such uses."""
        key = _with_label(use[NORMAL_KEY], file)
        providers = noted_providers(self.resolver, self.name, key)
        if use[OPERANDS]:
            return [each for each in providers if not _is_model(each, f"{USES}{self.name}:{key}")]
        unlabelled = _without_label(key)
        models = noted_providers(self.resolver, self.name, unlabelled) if unlabelled else []
        return providers + [each for each in models if _with_label(unlabelled, each.file) == key]

    def implied_keys(self, definition: Definition) -> Iterable[str]:
        for key in (key for domain, key in keys_provided_by(definition) if domain == self.name):
            yield _with_label(key, definition.file) if key.startswith(OF_APPLICATION) else _without_label(key)

    def choose(self, providers: Sequence[Definition], use: Expr, file: FileFacts) -> Sequence[Definition]:
        """A migration may have a copy of a model, for itself alone."""
        providers = super().choose(providers, use, file)
        return [each for each in providers if each.file is file or not _is_in_migration(each)] or providers

    def is_broken_without(self, provider: Definition, file: FileFacts) -> bool:
        """A migration runs on the tables that earlier ones made, whatever today's models say."""
        return not is_migration(file.path) or is_migration(provider.file.path)


def _with_label(key: str, file: FileFacts) -> str:
    """An application is the folder that has `models.py` or `models/`."""
    if not key.startswith(OF_APPLICATION):
        return key
    folders = file.path.split("/")[:-1]
    while "models" in folders[1:]:
        folders.pop()
    return "".join(folders[-1:]).lower() + key.removeprefix(OF_APPLICATION)


def _without_label(key: str) -> str:
    """Empty where the table's name can have none."""
    table, dot, column = key.partition(".")
    label, _, model = table.rpartition("_")
    return label and f"{OF_APPLICATION}_{model}{dot}{column}"


def _is_in_migration(provider: Definition) -> bool:
    return not _is_in_sql(provider) and is_migration(provider.file.path)


def _is_model(provider: Definition, posting: str) -> bool:
    return not _is_in_sql(provider) and provider.name in provider.file.postings.get(posting, ())


def _is_in_sql(provider: Definition) -> bool:
    """A file of SQL, or SQL in a string."""
    return provider.file.language == "sql" or provider.kind in ("table", "column")
