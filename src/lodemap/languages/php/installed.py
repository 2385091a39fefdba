"""Where PHP's packages are installed: Composer's `vendor`, whose own list says which folder has which namespace."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from posixpath import join, normpath
from typing import TYPE_CHECKING, Any, Final

from lodemap.resolve.installed import Ecosystem
from lodemap.resolve.memo import remembered
from lodemap.resolve.values import Namespace, Value

if TYPE_CHECKING:
    from lodemap.syntax.facts import FileFacts

_LIST: Final = "composer/installed.json"
_MAPPED: Final = re.compile(r"'([\w\\]+)' => \$vendorDir \. '([^']+)'")
_FUNCTION: Final = re.compile(r"\bfunction\s+&?(\w+)")


class FamilyPackages(Ecosystem):
    place = "/vendor/"
    readable = (".php", f"/{_LIST}")

    def serves(self, folder: str) -> bool:
        return bool(self._vendors)

    @property
    @remembered
    def _vendors(self) -> list[str]:
        vendors = [join(folder, "vendor") for folder in self.project_folders]
        return [vendor for vendor in vendors if self.file(f"{vendor}/{_LIST}")]

    @property
    @remembered
    def _packages(self) -> dict[str, Any]:
        """Each package's entry in the list, by its folder. Composer 1 wrote only the entries."""
        packages: dict[str, Any] = {}
        for vendor in self._vendors:
            try:
                listed = json.loads(self.text(f"{vendor}/{_LIST}"))
            except (ValueError, RecursionError):
                continue
            entries = _field(listed, "packages", list) or (listed if isinstance(listed, list) else [])
            packages |= {f"{vendor}/{name}": entry for entry in entries if (name := _field(entry, "name", str))}
        return packages

    @property
    @remembered
    def _roots(self) -> dict[str, list[str]]:
        """The folders that hold each dotted namespace."""
        roots: dict[str, list[str]] = {}
        for package, entry in self._packages.items():
            for standard in ("psr-4", "psr-0"):
                for prefix, folders in _field(_field(entry, "autoload", dict), standard, dict).items():
                    parts = list(filter(None, prefix.split("\\")))
                    below = parts if standard == "psr-0" else []
                    listed = folders if isinstance(folders, list) else [folders]
                    roots.setdefault(".".join(parts), []).extend("/".join([package, str(f), *below]) for f in listed)
        return roots

    @property
    @remembered
    def _mapped_classes(self) -> dict[str, str]:
        return {
            name.replace("\\\\", "."): vendor + path
            for vendor in self._vendors
            for name, path in _MAPPED.findall(self.text(f"{vendor}/composer/autoload_classmap.php"))
        }

    @property
    @remembered
    def _functions(self) -> dict[str, list[str]]:
        """The files that are always loaded, by the functions in them."""
        functions: dict[str, list[str]] = {}
        for package, entry in self._packages.items():
            listed = _field(_field(entry, "autoload", dict), "files", list)
            for path in filter(None, (self.file(normpath(f"{package}/{each}")) for each in listed)):
                for name in set(_FUNCTION.findall(self.text(path))):
                    functions.setdefault(name, []).append(path)
        return functions

    def _places(self, dotted: str) -> list[str]:
        parts = dotted.split(".")
        splits = [(".".join(parts[:count]), parts[count:]) for count in range(len(parts), -1, -1)]
        return [normpath("/".join([root, *rest])) for prefix, rest in splits for root in self._roots.get(prefix, ())]

    def publishing(self, namespace: Namespace, name: str) -> Sequence[str]:
        dotted = f"{namespace.name}.{name}".lstrip(".")
        if path := self.first_file(f"{place}.php" for place in self._places(dotted)):
            return [path]
        mapped = self.file(self._mapped_classes[dotted]) if dotted in self._mapped_classes else None
        return [mapped] if mapped else self._functions.get(name, ())

    def opens(self, namespace: str) -> bool:
        return any(f"{root}.".startswith(f"{namespace}.") for root in self._roots) or any(
            map(self.folder, self._places(namespace))
        )

    def module_named(self, written: str, user: FileFacts) -> Value | None:
        return Namespace(self.family, written.strip("\\").replace("\\", "."))

    def package_of(self, path: str) -> str:
        entry = next((entry for folder, entry in self._packages.items() if path.startswith(f"{folder}/")), None)
        return f"{_field(entry, 'name', str)} {_field(entry, 'version', str)}".strip() or "vendor"


def _field(holder: object, key: str, kind: type) -> Any:
    """A value of the wrong shape counts as empty."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()
