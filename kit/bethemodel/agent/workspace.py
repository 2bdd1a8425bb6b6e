"""The folder that the agent works in. The docstrings of the six tools are what the model reads."""

import contextlib
import os
import re
import shutil
import sys
import tempfile
import unicodedata
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Annotated

from bethemodel.agent import processes
from bethemodel.agent.approvals import rule_file
from bethemodel.agent.files import LINE_END, TextFile
from bethemodel.agent.results import reports_passing_tests
from bethemodel.agent.tools import ToolError

_UNLISTED = {".git", ".venv", "venv", "node_modules", "__pycache__", ".ipynb_checkpoints"}
_RUNNER = Path(__file__).with_name("runner.py")


class Workspace:
    """A throwaway folder that holds `files`, and goes when this object does. With `folder`, a real one that stays."""

    def __init__(
        self,
        files: Mapping[str, str] | None = None,
        *,
        folder: str | os.PathLike[str] | None = None,
        timeout: float = 30,
    ) -> None:
        if files is not None and not isinstance(files, Mapping):
            raise TypeError("files is a dict of names and texts. To work in a folder, write Workspace(folder=...).")
        if folder is None:
            folder = tempfile.mkdtemp(prefix="bethemodel-workspace-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        elif files:
            raise ValueError("Give files or a folder, not both: the files could overwrite yours.")
        self.root = Path(folder).expanduser().resolve()
        self.timeout = timeout  # seconds, for the tests and for each shell command
        self.protected = [rule_file.users_folder()]  # folders of approval rules, in case one is inside the project
        if not self.root.is_dir():
            raise ValueError(f"{self.root} is not a folder.")
        for name, text in (files or {}).items():
            self.write_file(name, text)

    def __repr__(self) -> str:
        return f"<Workspace: {', '.join(self._names('.')) or 'empty'}>"

    def path(self, name: str) -> Path:
        """Where a name leads once `..` and links are followed. Every file tool starts here."""
        outside = ToolError(f"{name} is outside the project. Use a path inside it.")
        # To follow a path on a network share, Windows would connect to its host and offer the user's login.
        drive = PureWindowsPath(name).drive
        if drive.startswith("\\\\") and drive.casefold() != self.root.drive.casefold():
            raise outside
        target = Path(os.path.realpath(self.root / name))
        # realpath gives up at a loop of links, and may then leave a link in its answer. A second pass shows that.
        if not target.is_relative_to(self.root) or Path(os.path.realpath(target)) != target:
            raise outside
        return target

    def read(self, name: str) -> str:
        """A file's whole text, with \\n ending each line."""
        return TextFile.load(self.path(name), name).text

    def files(self) -> dict[str, str]:
        """Every text file, by name. Compare two of these to see what a run changed."""
        return {name: file.text for name, file in self._text_files(".")}

    def tests_pass(self) -> bool:
        """Run the tests. True if there is at least one, and none fails."""
        try:
            return reports_passing_tests(self.run_tests())
        except ToolError:
            return False

    def list_files(self, path: str = ".") -> str:
        """List the files in a folder and below it."""
        return "\n".join(self._names(path)) or "No files."

    def read_file(
        self,
        path: str,
        start: Annotated[int | None, "First line, counting from 1."] = None,
        end: Annotated[int | None, "Last line, included."] = None,
        line_numbers: bool = False,
    ) -> str:
        """Read a text file, or a range of its lines."""
        lines = TextFile.load(self.path(path), path).lines
        first = 1 if start is None else start
        if not 1 <= first <= max(len(lines), 1) or (end is not None and end < first):
            raise ToolError(f"{path} has no such range. Its lines are 1 to {len(lines)}.")
        chosen = enumerate(lines[first - 1 : end], first)
        return "\n".join(f"{number}: {line}" if line_numbers else line for number, line in chosen)

    def search(self, text: Annotated[str, "Plain text, in any case."], path: str = ".") -> str:
        """Find the lines that contain some text."""
        if not text:
            raise ToolError("Give some text to search for.")
        found = [
            f"{name}:{number}: {line}"
            for name, file in self._text_files(path)
            for number, line in enumerate(file.lines, 1)
            if text.casefold() in line.casefold()
        ]
        return "\n".join(found) or "No matches."

    def write_file(self, path: str, content: str) -> str:
        """Create a file, or replace all of it."""
        target = self._writable(path)
        file = TextFile.load(target, path) if target.exists() else TextFile()
        file.save(target, file.in_style(content))
        return f"Wrote {path}."

    def edit_file(self, path: str, old: Annotated[str, "Exact text that occurs once."], new: str) -> str:
        """Replace one piece of text in a file."""
        target = self._writable(path)
        file = TextFile.load(target, path)
        if not old:
            raise ToolError("`old` is empty. Give the text to replace, or use write_file.")
        pattern = LINE_END.join(map(re.escape, re.split(LINE_END, old)))
        places = [match.span(1) for match in re.finditer(f"(?=({pattern}))", file.stored)]  # overlaps count too
        if not places:
            raise ToolError(f"That text is not in {path}. Read the file, and copy it exactly, with no line numbers.")
        if len(places) > 1:
            raise ToolError(f"That text is in {path} {len(places)} times. Include more of what is around it.")
        start, end = places[0]
        file.save(target, file.stored[:start] + file.in_style(new) + file.stored[end:])
        return f"Edited {path}."

    def run_tests(self) -> str:
        """Run the project's unit tests."""
        tests = [name for name in self._names(".") if Path(name).match("test*.py")]
        status, output = processes.run([sys.executable, "-P", str(_RUNNER), *tests], self.root, self.timeout)
        # The same failure should read the same in every run.
        for root in (repr(str(self.root))[1:-1], str(self.root)):
            output = output.replace(root, ".")
        output = re.sub(r" at 0x[0-9A-Fa-f]+>", ">", output)
        if status or not output:
            return f"{output}\nFAILED: the tests ended early, with exit status {status}.".lstrip("\n")
        return output

    def _writable(self, name: str) -> Path:
        target = self.path(name)
        if ".git" in (part.casefold() for part in target.relative_to(self.root).parts):
            raise ToolError(f"{name} is Git's own, and the file tools do not change it.")  # a hook there would be run
        if any(_within(target, place) for folder in self.protected for place in (folder, folder / rule_file.NAME)):
            raise ToolError(f"{name} is where approval rules are kept, and the file tools do not change it.")
        return target

    def _names(self, path: str) -> list[str]:
        top = self.path(path)
        if not top.exists():
            raise ToolError(f"There is no file or folder {path}.")
        found = [top] if top.is_file() else []
        for folder, folders, names in os.walk(top):
            folders[:] = set(folders) - _UNLISTED
            found += [Path(folder, name) for name in names]
        inside = [file for file in found if Path(os.path.realpath(file)).is_relative_to(self.root)]
        return sorted(file.relative_to(self.root).as_posix() for file in inside)

    def _text_files(self, path: str) -> Iterator[tuple[str, TextFile]]:
        for name in self._names(path):
            with contextlib.suppress(ToolError, OSError):
                yield name, TextFile.load(self.path(name), name)


def _within(target: Path, place: Path) -> bool:
    """However it is spelt: many disks ignore case and how an accent is composed, and Windows a name's last dots."""

    def parts(path: Path) -> list[str]:
        return [unicodedata.normalize("NFC", part).casefold().rstrip(". ") for part in path.parts]

    top = parts(Path(os.path.realpath(place)))
    return parts(target)[: len(top)] == top
