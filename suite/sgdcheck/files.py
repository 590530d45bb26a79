"""Reads users' files, and writes ours: whole or not at all, and never over someone else's."""

import fcntl
import os
import signal
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sgdcheck.errors import BadInput


def read_text(path: Path, most_bytes: int) -> str:
    if not path.is_file():
        raise BadInput(f"{path}: no such file")
    if path.stat().st_size > most_bytes:
        raise BadInput(f"{path} is larger than the limit of {most_bytes:,} bytes")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as problem:
        raise BadInput(f"{path} is not UTF-8 text; save it as UTF-8") from problem


def mark(name: str) -> str:
    """The words by which a file is known as ours. They hold its name, so a renamed copy is safe."""
    return f"Written by sgdcheck as {Path(name).name.encode('ascii', 'replace').decode()}."


def is_ours(path: Path) -> bool:
    return (
        path.is_file() and not path.is_symlink() and mark(path.name).encode() in path.read_bytes()
    )


def require_writable(folder: Path, names: Iterable[str]) -> None:
    """Refuse, before any work is done, to write where a user's file would be lost."""
    for path in (folder / name for name in names):
        if os.path.lexists(path) and not is_ours(path):
            raise BadInput(f"{path} was not written by sgdcheck; move it, or write elsewhere")
        nearest = next(parent for parent in path.absolute().parents if parent.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise BadInput(f"{nearest} is not a folder that can be written to")


def publish(folder: Path, files: Mapping[str, bytes], outdated: Iterable[str] = ()) -> None:
    """Put all the files in place together, and remove our other files that match ``outdated``."""
    folder.mkdir(parents=True, exist_ok=True)
    with _locked(folder):
        require_writable(folder, files)
        with tempfile.TemporaryDirectory(prefix=".sgdcheck-", dir=folder) as staging:
            staged = {name: Path(staging, str(number)) for number, name in enumerate(files)}
            for name, path in staged.items():
                path.write_bytes(files[name])
                (folder / name).parent.mkdir(exist_ok=True)
            matches = {path for pattern in outdated for path in folder.glob(pattern)}
            stale = list(filter(is_ours, matches - {folder / name for name in files}))
            with _uninterrupted():
                for name, path in staged.items():
                    path.replace(folder / name)
                for path in stale:
                    path.unlink()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    # The lock is on the folder itself, so it leaves no file behind.
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)
