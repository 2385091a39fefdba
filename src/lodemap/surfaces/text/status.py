"""Text for `status`."""

from collections.abc import Iterator
from typing import Final

from lodemap.operations.index.status import Reason, Status
from lodemap.surfaces.text import counted
from lodemap.surfaces.text.projects import megabytes

_SHOWN: Final = 10


def status(answer: Status) -> Iterator[str]:
    yield answer.root
    languages = ", ".join(f"{name} {count:,}" for name, count in answer.languages.items())
    yield f"files: {answer.files:,}{f' ({languages})' if languages else ''}, and {answer.other_files:,} not source"
    yield f"symbols: {answer.symbols:,}"
    if answer.counts:
        yield ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in answer.counts.items())
    yield from _reasons("skipped", answer.skipped)
    yield from _reasons("partly understood", answer.partial)
    for via, tool, files, stale, problem in answer.compilers:
        changed = f", and {stale:,} changed since the import" if stale else ""
        yield (
            f"{via}: not answering, since {problem}"
            if problem
            else f"{via}: {counted(files, 'file')}{changed} ({tool})"
        )
    yield f"index: {megabytes(answer.index_bytes)} in {answer.index_folder}"
    yield f"last sync: {answer.last_sync} ({'up to date' if answer.fresh else 'not compared with the disk'})"
    for watcher in answer.watchers:
        yield f"watching: process {watcher.pid} ({watcher.method})"
        if watcher.error:
            yield f"  background error: {watcher.error}"
    if not answer.watchers:
        yield "watching: no"
    if answer.faults:
        yield f"verify: {counted(len(answer.faults), 'fault')}; `index --force` rebuilds the index"
        yield from (f"  {fault}" for fault in answer.faults[:_SHOWN])
    elif answer.faults is not None:
        yield "verify: the index matches the disk"
    yield from answer.notes


def _reasons(title: str, reasons: list[Reason]) -> Iterator[str]:
    if reasons:
        yield f"{title}: {sum(reason.files for reason in reasons):,} (`files --skipped` lists them)"
        for reason, count, examples in reasons[:_SHOWN]:
            more = f" and {count - len(examples):,} more" if count > len(examples) else ""
            yield f"  {reason}: {', '.join(examples)}{more}"
