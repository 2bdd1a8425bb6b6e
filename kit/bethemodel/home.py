"""The user's private folder, and the API key that is kept there."""

import contextlib
import os
import re
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

# The prefix is the format's version. A later release's key is used as it is, so that neither replaces the other's.
KEY = re.compile(r"btm1-[0-9a-f]{40}|btm(?!1-)\d+-[!-~]{40,}")


def folder() -> Path:
    return Path(os.environ.get("BETHEMODEL_HOME") or platformdirs.user_data_dir("bethemodel", appauthor=False))


def new_key() -> str:
    return f"btm1-{secrets.token_hex(20)}"


def api_key() -> str:
    """The user's key, made on first use. Raises OSError if it cannot be stored."""
    path = folder() / "api-key"
    if key := _stored(path):
        return key
    from filelock import FileLock

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):  # two kernels may start at once, and must agree
        if not (key := _stored(path)):
            write_whole(path, (key := new_key()) + "\n")
    return key


def write_whole(path: Path, text: str, *, durable: bool = True) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one. Only its owner can read it.

    A file that means nothing after a power cut need not be `durable`, which saves waiting for the disk.
    """
    with naming(path):
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
                file.write(text)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Make an error name `path`. A full disk's names no file, and a temporary one would mean nothing to the reader."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


def _stored(path: Path) -> str | None:
    try:
        found = KEY.search(path.read_text(encoding="utf-8", errors="replace"))
    except FileNotFoundError:
        return None
    if os.name == "posix" and path.stat().st_mode & 0o077:
        path.chmod(0o600)
    return found[0] if found else None
