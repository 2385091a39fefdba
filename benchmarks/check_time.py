"""Times `check` through MCP after each of some edits to Django.

Usage: python -m benchmarks.check_time
"""

from collections.abc import Iterator

from benchmarks.corpora import CORPORA
from benchmarks.server import serving
from benchmarks.timing import Cost, lodemap_cost, print_costs, scratch_folder

EDITS = {
    "a body": ("django/utils/text.py", "for bit in smart_split_re", "for bit in  smart_split_re"),
    "a new parameter": ("django/utils/text.py", "def smart_split(text", "def smart_split(text, mark"),
    "a renamed function": ("django/utils/text.py", "def capfirst(", "def capitalised("),
    "a renamed method": ("django/core/paginator.py", "def validate_number(", "def checked_number("),
    "a method's new parameter": ("django/forms/forms.py", "def add_error(self, ", "def add_error(self, code, "),
    "a much used function": ("django/urls/base.py", "def reverse(", "def url_of("),
    "a route": ("django/contrib/auth/urls.py", '"login/"', '"enter/"'),
    "a deleted file": ("django/utils/lorem_ipsum.py", "", None),
}


def costs() -> Iterator[tuple[str, Cost]]:
    with scratch_folder() as scratch:
        lodemap_cost(root := CORPORA["django"].checkout(scratch / "django"), "index")
        with serving(root) as server:
            server.ask("changes", {"operation": "check"})
            for label, (path, old, new) in EDITS.items():
                text = (root / path).read_text("utf-8")
                assert old in text, label
                (root / path).unlink() if new is None else (root / path).write_text(text.replace(old, new, 1), "utf-8")
                cost = server.cost("changes", {"operation": "check"})
                yield f"{label}: {server.ask('changes', {'operation': 'check'}).splitlines()[0]}", cost
                (root / path).write_text(text, "utf-8")
                server.ask("changes", {"operation": "check"})


if __name__ == "__main__":
    print_costs(costs())
