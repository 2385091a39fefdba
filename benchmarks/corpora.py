"""The public projects that are measured, each fetched once by name and version with pip, npm, apt or git."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

CACHE = Path(os.environ.get("LODEMAP_CORPORA") or user_cache_path("lodemap-corpora"))


def run(folder: Path, *command: str | Path) -> str:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def unpacked(folder: Path, pattern: str) -> Path:
    shutil.unpack_archive(next(folder.glob(pattern)), folder / "tree", filter="data")
    return next((folder / "tree").iterdir())


def from_pypi(package: str, version: str, folder: Path) -> Path:
    run(folder, "pip", "download", "--no-deps", f"--no-binary={package}", f"{package}=={version}")
    return unpacked(folder, "*.tar.gz")


def from_npm(package: str, version: str, folder: Path) -> Path:
    run(folder, "npm", "pack", f"{package}@{version}")
    return unpacked(folder, "*.tgz")


def from_debian(package: str, version: str, folder: Path) -> Path:
    """The authors' own archive, from the mirrors that apt already uses. No setting of the system changes."""
    mirrors = run(folder, "apt-get", "indextargets", "--format=$(REPO_URI) $(RELEASE)")
    (folder / "sources.list").write_text("".join({f"deb-src {mirror} main\n" for mirror in mirrors.splitlines()}))
    (folder / "lists/partial").mkdir(parents=True)
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none", "State::Lists": "lists", "Cache": "."}
    apt = ["apt-get", *(f"-oDir::{name}={folder / place}" for name, place in places.items())]
    run(folder, *apt, "update")
    run(folder, *apt, "source", "--download-only", f"{package}={version}")
    return unpacked(folder, "*.orig.tar.?z")


def from_debian_crate(package: str, version: str, folder: Path) -> Path:
    run(folder, "apt-get", "download", f"{package}={version}")
    run(folder, "dpkg-deb", "--extract", next(folder.glob("*.deb")), "tree")
    return next(folder.glob("tree/usr/share/cargo/registry/*"))


def from_github(owner: str, name: str, commit: str, folder: Path) -> Path:
    run(folder, "git", "init", "tree")
    run(folder / "tree", "git", "fetch", "--depth=1", f"https://github.com/{owner}/{name}", commit)
    run(folder / "tree", "git", "checkout", commit)
    return folder / "tree"


class Corpus(NamedTuple):
    title: str
    download: Callable[[str, str, Path], Path]
    package: str
    version: str

    def original(self) -> Path:
        target = CACHE / f"{self.package}-{self.version}"
        if not target.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=CACHE) as folder:
                self.download(self.package, self.version, Path(folder)).rename(target)
        return target

    def checkout(self, target: Path) -> Path:
        """A copy that may be edited, as a git repository of one commit."""
        return as_repository(self.original(), target)


def as_repository(original: Path, target: Path) -> Path:
    shutil.copytree(original, target, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    git = ("git", "-c", "user.name=x", "-c", "user.email=x@example.com", "-c", "gc.auto=0", "-c", "core.compression=0")
    for step in (["init"], ["add", "-A"], ["commit", "-qmx"]):
        run(target, *git, *step)
    return target


CORPORA = {
    "hyper": Corpus("hyper 0.14.19", from_debian_crate, "librust-hyper-dev", "0.14.19-1"),
    "collections": Corpus("Commons Collections 4.2", from_debian, "libcommons-collections4-java", "4.2-1"),
    "django": Corpus("Django 5.2", from_pypi, "django", "5.2"),
    "healthchecks": Corpus(
        "Healthchecks", partial(from_github, "healthchecks"), "healthchecks", "29b5ec251059034b79e0120e2ff0c3e35d7bd9f8"
    ),
}
