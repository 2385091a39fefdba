"""Which files a framework or a tool loads for where they are, so that it may use whatever is public in them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from lodemap.catalogue import conventions_of
from lodemap.files.tree import is_inside
from lodemap.frameworks.loading import class_of
from lodemap.frameworks.triggers import all_triggers
from lodemap.orient.applications import package_finder
from lodemap.orient.modules import is_of_the_program
from lodemap.orient.survey import Survey


def loaded_file_test(survey: Survey) -> Callable[[str], bool]:
    package_of = package_finder(survey)

    @cache
    def patterns_in(package: str) -> list[re.Pattern[str]]:
        manifests = [each for each in survey.manifests if is_inside(package, each.folder)]
        needed = "\n".join(name for each in manifests for name in (*each.dependencies, *each.dev_dependencies))
        triggers = all_triggers().items()
        used = [id for id, each in triggers if each.dependency and re.search(f"(?im)^({each.dependency})$", needed)]
        return [re.compile(pattern) for id in used for pattern in class_of(id).loaded_files]

    def is_loaded(path: str) -> bool:
        package = package_of(path)
        inside = path.removeprefix(package).lstrip("/")
        if not is_of_the_program(inside) or re.search(conventions_of(path).loaded_files, inside):
            return True
        return any(pattern.fullmatch(inside) for pattern in patterns_in(package))

    return is_loaded
