"""The user's settings. Nothing here is ever read from a repository."""

import os
from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from lodemap.errors import LodemapError, UsageError
from lodemap.files.homes import config_home
from lodemap.files.reading import DEFAULT_LIMIT

Value = str | int | float | bool


class Key(NamedTuple):
    default: Value  # its type is the setting's
    help: str
    choices: tuple[str, ...] = ()


KEYS: Final = {
    "max_file_size": Key(DEFAULT_LIMIT, "Files of more bytes than this are skipped."),
    "languages": Key("", "Patterns and their files' language, such as `*.inc=cpp, legacy/*.js=none`."),
    "workers": Key(0, "Processes that parse files; 0 is one per core, up to 8."),
    "libraries": Key(True, "Read the source of installed libraries."),
    "typed": Key(False, "Let the TypeScript compiler answer for TypeScript and JavaScript."),
    "typescript.path": Key("", "The folder of the `typescript` package to load; empty looks for one."),
    "typescript.timeout": Key(120.0, "Seconds that the compiler may take over one file; 0 is no limit."),
    "vectors.provider": Key("none", "What embeds code for search by meaning.", ("none", "local", "ollama", "openai")),
    "vectors.model": Key("", "The embedding model; empty is the provider's default."),
    "vectors.url": Key("", "The provider's address; empty is its default."),
    "vectors.dimensions": Key(0, "The length of a vector; 0 is the model's own."),
}

_PROVIDER: Final = "vectors.provider"
# These belong to the provider that they were set for, so that no key or code goes to another's address. While another
# is in force they are kept as `vectors.PROVIDER.url` and so on.
PROVIDER_KEYS: Final = ("vectors.model", "vectors.url", "vectors.dimensions")

_TRUTHS: Final = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def variable_of(key: str) -> str:
    return "LODEMAP_" + key.upper().replace(".", "_")


class Settings:
    """The settings in force for a project: a variable, else the project's value, else the user's, else the default."""

    def __init__(self, root: str | None = None) -> None:
        self.root = root
        self.path = os.path.join(config_home(), "settings.toml")
        self._parsed: tuple[bytes, dict[str, Any]] = (b"", {})

    def get(self, key: str) -> Any:
        return self.lookup(key)[0]

    def lookup(self, key: str) -> tuple[Value, str]:
        """A value and its origin: "environment", "project", "user" or "default"."""
        default = _known(key).default
        if text := os.environ.get(variable_of(key)):
            return _checked(key, text, variable_of(key)), "environment"
        document = self._document()
        for origin, scope in (("project", self._project_scope), ("user", ())):
            spellings = [key]
            if key in PROVIDER_KEYS:
                provider = self.get(_PROVIDER)
                is_its_own = _provider_of(document, scope) in (provider, "none")
                spellings = [key] * is_its_own + [_kept_for(provider, key)]
            for spelling in spellings:
                if (value := _value_at(document, scope, spelling)) is not None:
                    return _checked(key, value, f"{spelling} in {self.path}"), origin
        return default, "default"

    @property
    def _project_scope(self) -> tuple[str, ...]:
        return "projects", self.root or ""

    def set(self, values: Mapping[str, Value | None], *, project: bool = False) -> None:
        """Saves all the values or none, for this project or for all. None removes a setting."""
        import tomlkit

        from lodemap.files.writing import exclusive, write_atomically

        for key in values:
            _known(key)
        checked = {key: None if value is None else _checked(key, value, key) for key, value in values.items()}
        with exclusive(self.path + ".lock"):
            self._document()  # reads the file afresh, and refuses one that is malformed
            document = tomlkit.parse(self._parsed[0].decode("utf-8-sig"))
            scope = self._project_scope if project else ()
            if _PROVIDER in checked:
                self._change_provider(document, scope, checked.pop(_PROVIDER))
            for key, value in checked.items():
                _put(document, scope, key, value)
                if key in PROVIDER_KEYS:
                    _put(document, scope, _kept_for(_provider_of(document, self._served(document, scope)), key), None)
            write_atomically(self.path, tomlkit.dumps(document).encode())

    def _change_provider(self, document: Any, scope: tuple[str, ...], provider: Value | None) -> None:
        """Also sets aside, under its name, what was set for a provider that this replaces."""
        before = self._parsed[1]
        _put(document, scope, _PROVIDER, provider)
        for table in [(), *(("projects", root) for root in before.get("projects", ()))]:
            owner_scope = self._served(before, table)
            owner = _provider_of(before, owner_scope)
            if owner not in ("none", _provider_of(document, owner_scope)):
                for key in PROVIDER_KEYS:
                    if (value := _value_at(document, table, key)) is not None:
                        _put(document, table, key, None)
                        _put(document, table, _kept_for(owner, key), value)

    def _served(self, document: Any, scope: tuple[str, ...]) -> tuple[str, ...]:
        """The scope whose provider a scope's URL is for. If there is none for all projects, it is this project's."""
        return self._project_scope if not scope and _provider_of(document, scope) == "none" else scope

    def _document(self) -> dict[str, Any]:
        # Read each time, so that a running server follows `lodemap config`.
        try:
            with open(self.path, "rb") as file:
                data = file.read()
            if data != self._parsed[0]:
                import tomllib

                self._parsed = data, tomllib.loads(data.decode("utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            self._parsed = b"", {}
        except (OSError, ValueError) as error:
            raise LodemapError(f"can't read the settings in {self.path}: {error}") from error
        return self._parsed[1]


def _value_at(document: Any, scope: tuple[str, ...], key: str) -> Any:
    for part in (*scope, *key.split(".")):
        document = document.get(part) if isinstance(document, dict) else None
    return document


def _put(document: Any, scope: tuple[str, ...], key: str, value: Any) -> None:
    """None removes the key."""
    *parents, name = *scope, *key.split(".")
    if value is None and _value_at(document, scope, key) is None:
        return
    for parent in parents:
        if not isinstance(document.get(parent), dict):
            document[parent] = {}
        document = document[parent]
    if value is None:
        del document[name]
    else:
        document[name] = value


def _provider_of(document: Any, scope: tuple[str, ...]) -> str:
    return str(_value_at(document, scope, _PROVIDER) or _value_at(document, (), _PROVIDER) or "none")


def _kept_for(provider: str, key: str) -> str:
    return key.replace(".", f".{provider}.")


def _known(key: str) -> Key:
    if key not in KEYS:
        raise UsageError(f"unknown setting {key!r}; the settings are {', '.join(KEYS)}")
    return KEYS[key]


def _checked(key: str, value: object, where: str) -> Value:
    default, _, choices = KEYS[key]
    text = str(value)
    if isinstance(default, bool):
        if text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        expected = "true or false"
    elif isinstance(default, str):
        if isinstance(value, str) and (not choices or value in choices):
            if key == "languages":
                from lodemap.files.languages import LanguagePatterns

                LanguagePatterns(value)  # refuses what it can't read
            return value
        expected = f"one of {', '.join(choices)}" if choices else "text"
    else:
        try:
            if 0 <= (number := type(default)(text)) < 2**62:
                return number
        except ValueError:
            pass
        expected = f"a {'whole ' if isinstance(default, int) else ''}number, 0 or more"
    raise UsageError(f"{where} must be {expected}, not {value!r}")
