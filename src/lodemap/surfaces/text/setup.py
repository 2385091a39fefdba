"""What `install` and `uninstall` did."""

from collections.abc import Iterator

from lodemap.surfaces.install.setup import Setup


def install(answer: Setup) -> Iterator[str]:
    for change in answer.results:
        action = f"would be {change.action}" if answer.dry_run and not change.detail else change.action
        yield f"{change.client}: {change.path} {action}" + (f": {change.detail}" if change.detail else "")
        yield from change.diff.splitlines()
    yield from answer.notes


uninstall = install
