"""Writing a file so that a crash or a full disk loses nothing."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


def write_atomically(path: Path, content: str | bytes, *, durable: bool = True) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one. Only its owner can read it.

    A file that means nothing after a power cut need not be `durable`, which saves waiting for the disk.
    """
    with errors_naming_path(path):
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            Path(temporary).replace(path)
        finally:
            Path(temporary).unlink(missing_ok=True)


@contextlib.contextmanager
def errors_naming_path(path: Path) -> Iterator[None]:
    """Make any OSError in the block name `path`. A full disk's error names no file, or names a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
