"""Linux's queue of file events. It can be drained before an answer, which no debounced watcher can promise."""

from __future__ import annotations

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Iterable, Set
from contextlib import suppress
from typing import Final

_MODIFY, _ATTRIB, _CLOSE_WRITE = 0x2, 0x4, 0x8
_ENTRY: Final = 0x40 | 0x80 | 0x100 | 0x200  # moved from, moved to, created, deleted
_SELF: Final = 0x400 | 0x800  # deleted, moved
_UNMOUNT, _OVERFLOW, _IS_FOLDER = 0x2000, 0x4000, 0x40000000
_ONLY_FOLDER, _DONT_FOLLOW = 0x1000000, 0x2000000
_WANTED: Final = _MODIFY | _ATTRIB | _CLOSE_WRITE | _ENTRY | _SELF | _ONLY_FOLDER | _DONT_FOLLOW
_HEADER: Final = struct.Struct("iIII")

# On others (NFS, FUSE, a virtual machine's shared folder) files change without this kernel's knowledge.
_LOCAL: Final = frozenset({"bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "tmpfs", "xfs", "zfs"})


class Inotify:
    """Watches folders, one watch each, and gathers what happens in them until `clear`. Raises OSError if it can't."""

    descriptor: int
    lost: bool  # events were dropped or a folder itself changed, so watches may be missing or misnamed
    _libc: ctypes.CDLL
    _prefix: str

    def __init__(self, root: str) -> None:
        if sys.platform != "linux" or not _is_local(root):
            raise OSError("this file system does not report every change")
        self._prefix = os.path.join(root, "")
        self._libc = ctypes.CDLL(None, use_errno=True)
        self.descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self.descriptor < 0:
            raise OSError("no inotify instance is left (fs.inotify.max_user_instances)")
        self._folders: dict[int, str] = {}
        self.paths: set[str] = set()  # of files that were touched
        self.folders: set[str] = set()  # in which files came or went
        self.lost = False

    def watch(self, folders: Iterable[str]) -> bool:
        """Watches exactly these folders. True if that changed any watch."""
        watched = {}
        for folder in folders:
            watch = self._libc.inotify_add_watch(self.descriptor, os.fsencode(self._prefix + folder[:-1]), _WANTED)
            if watch >= 0:
                watched[watch] = folder
            elif ctypes.get_errno() not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES):
                raise OSError("no inotify watch is left (fs.inotify.max_user_watches)")
        for watch in self._folders.keys() - watched.keys():
            self._libc.inotify_rm_watch(self.descriptor, watch)
        changed, self._folders = watched != self._folders, watched
        return changed

    def covers(self, folders: Set[str]) -> bool:
        """Whether exactly these folders are watched."""
        return folders == set(self._folders.values())

    def drain(self) -> None:
        with suppress(BlockingIOError):
            while True:
                events, at = os.read(self.descriptor, 65536), 0
                while at < len(events):
                    watch, mask, _, length = _HEADER.unpack_from(events, at)
                    at += _HEADER.size + length
                    self._note(watch, mask, os.fsdecode(events[at - length : at].rstrip(b"\0")))

    def _note(self, watch: int, mask: int, name: str) -> None:
        if mask & (_OVERFLOW | _UNMOUNT | _SELF | _IS_FOLDER):
            self.lost = True
        elif name and (folder := self._folders.get(watch)) is not None:
            self.paths.add(folder + name)
            if mask & _ENTRY:
                self.folders.add(folder)

    def clear(self) -> None:
        self.paths, self.folders, self.lost = set(), set(), False

    def close(self) -> None:
        os.close(self.descriptor)


def _is_local(root: str) -> bool:
    """Whether the file system that holds `root`, and each one mounted under it, is on this machine."""
    with open("/proc/self/mounts", "rb") as file:
        rows = [os.fsdecode(line).split(" ") for line in file]
    kinds = {os.path.join(row[1].replace("\\040", " "), ""): row[2] for row in rows}
    prefix = os.path.join(root, "")
    holder = max((point for point in kinds if prefix.startswith(point)), key=len, default="")
    return kinds.get(holder) in _LOCAL and all(kinds[point] in _LOCAL for point in kinds if point.startswith(prefix))
