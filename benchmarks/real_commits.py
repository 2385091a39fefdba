"""Runs `check` on real commits, which seldom break anything, and prints each alarm to be judged.

    python -m benchmarks.real_commits REPOSITORY ... [--commits 50] [--skip 0]

Each REPOSITORY is cloned. Its newest commits that change existing production code are checked against their parents,
oldest first. `--skip` leaves out that many of the newest, to get another sample.
"""

import argparse
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import lodemap
from benchmarks.corpora import run
from benchmarks.timing import print_table, scratch_folder
from lodemap.catalogue import is_code
from lodemap.files.roles import is_production


def commits_of(root: Path) -> Iterator[str]:
    options = ("--first-parent", "--max-count=3000", "--name-only", "--no-renames", "--diff-filter=MD")
    for entry in run(root, "git", "log", *options, "--format=%x00%H").split("\0")[1:]:
        commit, *paths = entry.split("\n")
        if any(is_code(path) and is_production(path) for path in paths if path) and is_complete(root, commit):
            yield commit


def is_complete(root: Path, commit: str) -> bool:
    """A mirror may lack large files, and `check` refuses a change whose earlier versions it can't read."""
    return not subprocess.run(["git", "diff", "--stat", f"{commit}^", commit], cwd=root, capture_output=True).returncode


def measure(repository: Path, count: int, skip: int) -> list[object]:
    with scratch_folder() as scratch:
        run(scratch, "git", "clone", "--shared", "--no-checkout", repository.resolve(), root := scratch / "project")
        commits = list(islice(commits_of(root), skip, skip + count))
        checked = alarms = rows = 0
        with lodemap.open(root) as project:
            for commit in reversed(commits):
                subprocess.run(["git", "checkout", "-qf", commit], cwd=root, capture_output=True)
                if run(root, "git", "rev-parse", "HEAD").strip() != commit:  # the repository lacks some of its files
                    continue
                if absent := run(root, "git", "ls-files", "--deleted", "-z").split("\0")[:-1]:
                    run(root, "git", "update-index", "--assume-unchanged", "--", *absent)
                answer = project.check("HEAD^", limit=5)
                checked, alarms, rows = checked + 1, alarms + answer.failed, rows + answer.total
                for row in answer.results:
                    print(f"{repository} {commit[:10]} {row.path}:{row.line} {row.why}: {row.text}", flush=True)
    return [repository, checked, alarms, rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=50)
    parser.add_argument("--skip", type=int, default=0)
    options = parser.parse_args()
    rows = [measure(repository, options.commits, options.skip) for repository in options.repositories]
    print_table(["repository", "commits", "with an alarm", "sites"], rows)


if __name__ == "__main__":
    main()
