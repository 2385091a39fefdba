"""Fits the weights of search's signals to what search_signals.py recorded, and checks them on projects left out.

Usage: python benchmarks/search_weights.py FOLDER [--write] [--folds N]

It needs SciPy. `--write` replaces src/lodemap/search/weights.py with weights fitted on every project.

A chunk's score is the logarithm of its odds of being the answer, and a file's odds are the sum of its chunks'. The fit
makes the right files and the right definitions as likely as it can.
"""

import argparse
import pickle
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from lodemap.search import weights

# These say what a file or a chunk is, and may count against it. All others are evidence, and can only count for it.
TRAITS = {
    "size", "number of chunks", "function", "function's lines", "one of many pieces", "class", "outside definitions",
    "constructor", "private", "unit test", "branches", "share of comments",
}  # fmt: skip
# The least and the most that some weights may be, where the examples can't tell or would mislead.
LIMITS = {
    # No example has vectors, templates or translations, or a test as its answer.
    ("file", "meaning"): (1.0, 1.0),
    ("chunk", "meaning"): (0.5, 0.5),
    ("file", "serves request"): (2.0, 2.0),
    ("chunk", "serves request"): (6.0, 6.0),
    ("chunk", "shows message"): (6.0, 6.0),
    ("file", "shows translation"): (4.0, 4.0),
    ("chunk", "shows translation"): (4.0, 4.0),
    ("chunk", "unit test"): (-4.0, -4.0),
    # Many examples name only a file, for which its imports are as good a hit as any.
    ("chunk", "outside definitions"): (None, -1.5),
    # The examples are issues of libraries. In one's own application, these lead to the fault more often.
    ("chunk", "in traceback"): (1.0, None),
    ("chunk", "deep in traceback"): (1.0, None),
    ("chunk", "whole message"): (1.0, None),
    ("chunk", "named line"): (2.0, None),
}
CHUNKS_JUDGED = 200
SHRINKAGE = 0.15  # of each weight towards 0
CLOSENESS = 0.25  # of a signal's two weights to each other
SET_WEIGHTS = {"titles": 0.5, "questions": 10.0, "definitions": 2.0}


class Example(NamedTuple):
    record: dict[str, Any]
    files: np.ndarray  # a row of signals for each
    chunks: sparse.csr_matrix
    file_of: np.ndarray  # of each chunk
    labels: list[str]  # of each chunk: `path#name`, or that of the right definition around it
    right_chunks: list[np.ndarray]  # for each right file, and each right definition, that is among the candidates
    worths: list[float]


def label(path: str, name: str, functions: list[str]) -> str:
    """A class stands for its `__init__`, as in LocAgent's scoring."""
    whole = f"{path}#{name}"
    owner, _, last = name.rpartition(".")
    if last == "constructor" and (as_written := f"{path}#{owner}.{owner.rpartition('.')[2]}") in functions:
        return as_written
    return next((f for f in functions if whole.startswith(f + ".")), whole).removesuffix(".__init__") if name else ""


def example_of(record: dict[str, Any], names: dict[str, list[str]]) -> Example:
    paths, functions = record["paths"], record.get("functions", [])
    file_of = np.repeat(np.arange(len(paths)), [len(chunks) for chunks in record["names"]])

    def matrix(columns: dict[str, np.ndarray], wanted: list[str], rows: int) -> np.ndarray:
        return np.stack([columns.get(name, np.zeros(rows)) for name in wanted], 1).astype(np.float32)

    labels = [
        label(path, name, functions) for path, chunks in zip(paths, record["names"], strict=True) for name in chunks
    ]
    files = [np.flatnonzero(file_of == paths.index(path)) for path in record["files"] if path in paths]
    definitions = [
        found for f in functions if len(found := np.flatnonzero(np.array(labels) == f.removesuffix(".__init__")))
    ]
    worth = SET_WEIGHTS.get(record["set"], 1.0)
    return Example(
        record,
        matrix(record["of_files"], names["file"], len(paths)),
        sparse.csr_matrix(matrix(record["of_chunks"], names["chunk"], len(labels))),
        file_of,
        labels,
        files + definitions,
        [worth / len(record["files"])] * len(files) + [worth / max(1, len(functions))] * len(definitions),
    )


def fit(examples: list[Example], signals: list[tuple[str, str]], start: np.ndarray | None = None) -> np.ndarray:
    """Two rows of weights: for a question, and for a whole report."""
    examples = [example for example in examples if example.worths]
    files, chunks = np.vstack([e.files for e in examples]), sparse.vstack([e.chunks for e in examples], "csr")
    first_files = np.cumsum([0, *(len(e.files) for e in examples)])
    first_chunks = np.cumsum([0, *(len(e.labels) for e in examples)])
    file_of = np.concatenate([e.file_of + first for e, first in zip(examples, first_files, strict=False)])
    lengths = np.repeat([e.record["length"] for e in examples], np.diff(first_files))
    mix = np.stack([1 - lengths, lengths], 1).astype(np.float32)
    chunk_mix, sizes = mix[file_of], np.diff(first_chunks)
    handicaps = np.concatenate([e.record["handicaps"] for e in examples])
    answers = [rows + first for e, first in zip(examples, first_chunks, strict=False) for rows in e.right_chunks]
    answer_of = np.repeat(np.arange(len(answers)), [len(rows) for rows in answers])
    answer_rows, worths = np.concatenate(answers), np.concatenate([e.worths for e in examples])
    totals, split = np.array([sum(e.worths) for e in examples]), files.shape[1]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        both = flat.reshape(2, -1)
        of_files = (files @ both[:, :split].T * mix).sum(1) - handicaps
        scores = of_files[file_of] + np.einsum("ij,ij->i", chunks @ both[:, split:].T.astype(np.float32), chunk_mix)
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, first_chunks[:-1]), sizes)) + 1e-200
        every, right = np.add.reduceat(odds, first_chunks[:-1]), np.bincount(answer_of, odds[answer_rows])
        slopes = odds * np.repeat(totals / every, sizes)
        np.subtract.at(slopes, answer_rows, odds[answer_rows] * (worths / right)[answer_of])
        by_files = files.T @ (np.bincount(file_of, slopes, len(files))[:, None] * mix)
        by_chunks = chunks.T @ (slopes.astype(np.float32)[:, None] * chunk_mix)
        gap = both[0] - both[1]
        value = totals @ np.log(every) - worths @ np.log(right) + SHRINKAGE * flat @ flat + CLOSENESS * gap @ gap
        gradient = np.vstack([by_files, by_chunks]).T + 2 * SHRINKAGE * both + 2 * CLOSENESS * np.stack([gap, -gap])
        return value, gradient.ravel()

    bounds = 2 * [LIMITS.get(signal, (None if signal[1] in TRAITS else 0, None)) for signal in signals]
    first = np.zeros(2 * len(signals)) if start is None else start.ravel()
    options = {"maxiter": 120, "ftol": 2e-5, "maxcor": 30}
    return minimize(loss, first, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x.reshape(2, -1)


def definitions_in_order(example: Example, scores: np.ndarray, of_files: np.ndarray) -> list[str]:
    """As `Ranking` merges them: by their own odds, but with each file's best in the place that the file has earned."""
    odds: dict[int, Counter[str]] = defaultdict(Counter)
    for at in np.argsort(-scores)[:CHUNKS_JUDGED]:
        odds[example.file_of[at]][example.labels[at]] += np.exp(scores[at])
    hits = {file: [(np.log(value), name) for name, value in some.most_common()] for file, some in odds.items()}
    length, found = example.record["length"], []
    places = sorted((length * some[0][0] + (1 - length) * of_files[file] for file, some in hits.items()), reverse=True)
    for place, file in zip(places, sorted(hits, key=lambda file: -of_files[file]), strict=True):
        found += [(min(place, score) if rank else place, -rank, name) for rank, (score, name) in enumerate(hits[file])]
    return [name for *_, name in sorted(found, reverse=True) if name]


def judge(example: Example, both: np.ndarray) -> dict[str, float]:
    """Orders the chunks as search does. `x@k` is whether all that the fix changed, or k of it, is among the first k."""
    record, split = example.record, example.files.shape[1]
    mixed = both[0] + (both[1] - both[0]) * record["length"]
    scores = (example.files @ mixed[:split] - record["handicaps"])[example.file_of] + example.chunks @ mixed[split:]
    of_files = np.log(np.bincount(example.file_of, np.exp(scores)))
    ranked = {
        "file": [record["paths"][at] for at in np.argsort(-of_files)],
        "function": definitions_in_order(example, scores, of_files),
    }
    wanted = {
        "file": set(record["files"]),
        "function": {f.removesuffix(".__init__") for f in record.get("functions", ())},
    }
    figures = {
        f"{level}@{k}": float(len(wanted[level].intersection(ranked[level][:k])) >= min(k, len(wanted[level])))
        for level, k in (("file", 1), ("file", 5), ("function", 5), ("function", 10))
        if wanted[level]
    }
    gains = 1 / np.log2(np.arange(10) + 2)
    gain = sum(gain for gain, path in zip(gains, ranked["file"], strict=False) if path in wanted["file"])
    return figures | {
        "NDCG": gain / gains[: len(wanted["file"])].sum(),
        "files read": wanted["file"] <= set(ranked["file"]),
    }


def report(heading: str, verdicts: dict[str, list[dict[str, float]]]) -> None:
    print(heading)
    for name, rows in sorted(verdicts.items()):
        figures = (f"{key} {100 * np.mean([row[key] for row in rows]):.1f}" for key in rows[0])
        print(f"  {name:15} {len(rows):4}", *figures, sep="  ")


def folds_of(examples: list[Example], count: int) -> list[set[str]]:
    """Groups of whole projects, of about one size. `django` and `django-5.2` are one project."""
    folds: list[Counter[str]] = [Counter() for _ in range(count)]
    for project, size in Counter(map(project_of, examples)).most_common():
        min(folds, key=Counter.total)[project] = size
    return [set(fold) for fold in folds]


def project_of(example: Example) -> str:
    return example.record["project"].rstrip("0123456789.-")


def write(signals: list[tuple[str, str]], both: np.ndarray, path: Path) -> None:
    lines = [
        '"""Each signal\'s weight in a question and in a whole report. benchmarks/search_weights.py writes this."""'
    ]
    lines += ["", "from typing import Final"]
    for level in ("file", "chunk"):
        rows = [(name, *pair) for (of, name), pair in zip(signals, both.T, strict=True) if of == level and any(pair)]
        lines += ["", f"{level.upper()}_WEIGHTS: Final = {{"]
        lines += [*(f'    "{name}": ({short:.2f}, {long:.2f}),' for name, short, long in rows), "}"]
    path.write_text("\n".join(lines) + "\n")


def load(folder: Path) -> tuple[list[Example], list[tuple[str, str]]]:
    records = [record for file in sorted(folder.glob("*.pickle")) for record in pickle.loads(file.read_bytes())]
    records = [record for record in records if record["paths"]]
    names = {
        level: sorted(
            {name for record in records for name in record[f"of_{level}s"]}
            | {name for of, name in LIMITS if of == level}
        )
        for level in ("file", "chunk")
    }
    return [example_of(record, names) for record in records], [
        (level, name) for level in names for name in names[level]
    ]


def check(examples: list[Example], signals: list[tuple[str, str]], folds: int) -> None:
    verdicts = defaultdict(list)
    for fold in folds_of(examples, folds):
        both = fit([example for example in examples if project_of(example) not in fold], signals)
        for example in examples:
            if project_of(example) in fold:
                verdicts[example.record["set"]].append(judge(example, both))
    report("With weights fitted on other projects:", verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    parser.add_argument("--folds", type=int, default=4)
    arguments = parser.parse_args()
    loaded, names_of_signals = load(arguments.folder)
    if arguments.folds:
        check(loaded, names_of_signals, arguments.folds)
    if arguments.write:
        write(names_of_signals, fit(loaded, names_of_signals), Path(weights.__file__))
