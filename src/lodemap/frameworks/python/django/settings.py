"""`settings.NAME` is the variable of that name in the project's settings modules."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from lodemap.conventions import CONVENTIONS
from lodemap.files.roles import is_production
from lodemap.resolve.joining import nearest
from lodemap.resolve.values import Found
from lodemap.syntax.facts import FileFacts
from lodemap.syntax.keys import DEFINES

if TYPE_CHECKING:
    from lodemap.resolve.resolver import Resolver

SETTINGS_CLASS: Final = "LazySettings"
# The first words of the settings for which Django has a default.
_OWN_WORDS: Final = frozenset(
    "ABSOLUTE ADMINS ALLOWED APPEND AUTH AUTHENTICATION CACHE CACHES CSRF DATA DATABASE DATABASES DATE DATETIME DEBUG "
    "DECIMAL DEFAULT DISALLOWED EMAIL FILE FIRST FIXTURE FORCE FORM FORMAT FORMS IGNORABLE INSTALLED INTERNAL LANGUAGE "
    "LANGUAGES LOCALE LOGGING LOGIN LOGOUT MANAGERS MEDIA MESSAGE MIDDLEWARE MIGRATION MONTH NUMBER PASSWORD PREPEND "
    "SECRET SECURE SERVER SESSION SHORT SIGNING SILENCED STATIC STATICFILES STORAGES TASKS TEMPLATES TEST THOUSAND "
    "TIME USE WSGI X YEAR".split()
)


def may_have_default(name: str) -> bool:
    return name.partition("_")[0] in _OWN_WORDS


def find_setting(resolver: Resolver, name: str, file: FileFacts) -> Found | None:
    """Which module is in force depends on the environment, so each of the nearest is a possibility."""
    pattern = CONVENTIONS["python"].settings_modules
    paths = [path for path in resolver.sources.files_with(DEFINES + name) if re.search(pattern, path)]
    modules = map(resolver.facts, list(filter(is_production, paths)) or paths)
    declared = (next((d for d in module.named(name) if not d.parent), None) for module in modules)
    found = [Found((definition,), "type") for definition in nearest(list(filter(None, declared)), file)]
    return Found(found[0].definitions, "type", others=tuple(found[1:])) if found else None
