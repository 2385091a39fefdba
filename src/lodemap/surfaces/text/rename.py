"""Text for `rename`. The diff comes first, so that `git apply` and `patch` can read the whole answer."""

from collections.abc import Iterator

from lodemap.operations.follow.rename import Renamed
from lodemap.resolve.excerpts import some
from lodemap.surfaces.text import counted, left_out
from lodemap.surfaces.text.escaping import FileLine
from lodemap.surfaces.text.mentions import mention_line, unsearched

_NAMED = 8


def rename(answer: Renamed) -> Iterator[str]:
    change = (
        f"`{answer.old}` to `{answer.new}` at {counted(answer.total, 'place')} in {counted(len(answer.files), 'file')}"
    )
    if answer.written:
        yield f"Renamed {change}: {some(answer.files, _NAMED)}"
    else:
        yield from map(FileLine, answer.diff.split("\n")[:-1])
        yield f"This would rename {change}. Nothing was written."
    if len(names := list(dict.fromkeys(symbol.name for symbol in answer.symbols))) > 1:
        yield f"These have to keep one name, so all change: {some(names, _NAMED)}"
    yield from answer.notes
    if not answer.left_over:
        yield f"Nothing else refers to `{answer.old}`."
        yield from unsearched(answer.coverage)
        return
    yield "Left to check:"
    yield from (f"  {caution}" for caution in answer.cautions)
    yield from (f"  {row.path}:{row.line}: {row.text} [{row.why}]" for row in answer.guesses)
    yield from map(mention_line, answer.mentions)
    shown = len(answer.cautions) + len(answer.guesses) + len(answer.mentions) + len(answer.coverage.unsearched)
    if answer.written and answer.left_over > shown:
        yield f"... {answer.left_over - shown:,} more; `grep {answer.old}` finds them"
    else:
        yield from left_out(shown, answer.left_over)
    yield from unsearched(answer.coverage)
