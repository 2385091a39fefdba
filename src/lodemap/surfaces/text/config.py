"""Text for `config`."""

import json
from collections.abc import Iterator

from lodemap.operations.index.config import Setting
from lodemap.operations.results import Page


def config(answer: Page[Setting]) -> Iterator[str]:
    for key, value, origin, help in answer.results:
        yield f"{key} = {json.dumps(value, ensure_ascii=False)}  # {origin}. {help}"
    yield from answer.notes
