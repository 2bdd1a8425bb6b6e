"""The folder that the agent works in, and the six tools that act on it."""

import contextlib
import os
import shutil
import tempfile
import unicodedata
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Annotated

from bethemodel.agent import rule_file
from bethemodel.agent.files import TextFile
from bethemodel.agent.results import reports_passing_tests
from bethemodel.agent.tools import ToolError
from bethemodel.agent.unit_tests import run_unit_tests
from bethemodel.i18n import N_, _, join_list, ngettext, pgettext, translated_docstring

_IGNORED_FOLDERS = {".git", ".venv", "venv", "node_modules", "__pycache__", ".ipynb_checkpoints"}


class Workspace:
    """The folder that an agent's tools work in.

    By default it is a temporary folder that holds `files`, and is deleted with this object. With `folder`, it is a
    real one that stays. `timeout` is the seconds allowed for the tests, and for each shell command.
    """

    def __init__(
        self,
        files: Mapping[str, str] | None = None,
        *,
        folder: str | os.PathLike[str] | None = None,
        timeout: float = 30,
    ) -> None:
        if files is not None and not isinstance(files, Mapping):
            raise TypeError(_("files is a dict of names and texts. To work in a folder, write Workspace(folder=...)."))
        if folder is None:
            folder = tempfile.mkdtemp(prefix="bethemodel-workspace-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        elif files:
            raise ValueError(_("Give files or a folder, not both: the files could overwrite yours."))
        self.root = Path(folder).expanduser().resolve()
        self.timeout = timeout
        self.rule_folders = [rule_file.default_folder()]  # never written to, in case one is inside the project
        if not self.root.is_dir():
            raise ValueError(_("{path} is not a folder.").format(path=self.root))
        for name, text in (files or {}).items():
            self.write_file(name, text)

    def __repr__(self) -> str:
        contents = join_list(self._file_names(".")) or pgettext("a workspace with no files", "empty")
        return f"<Workspace: {contents}>"

    def path(self, name: str) -> Path:
        """Return the real path of a name, after following `..` and links. Raises ToolError if it leads outside.

        Every file tool starts here.
        """
        outside_error = ToolError(_("{path} is outside the project. Use a path inside it.").format(path=name))
        # To follow a path on a network share, Windows would connect to its host and offer the user's login.
        drive = PureWindowsPath(name).drive
        if drive.startswith("\\\\") and drive.casefold() != self.root.drive.casefold():
            raise outside_error
        target = _real_path(self.root / name)
        # realpath gives up at a loop of links, and may then leave a link in its answer. A second pass shows that.
        if not target.is_relative_to(self.root) or _real_path(target) != target:
            raise outside_error
        return target

    def read(self, name: str) -> str:
        """Return a file's whole text, with \\n at the end of each line."""
        return self._load(name).text

    def files(self) -> dict[str, str]:
        """Return the text of every text file, by name. Compare two of these to see what a run changed."""
        return {name: file.text for name, file in self._text_files(".")}

    def tests_pass(self) -> bool:
        """Run the tests. Return True if there is at least one, and none fails."""
        try:
            return reports_passing_tests(self.run_tests())
        except ToolError:
            return False

    # The next six methods are the tools. Their docstrings are the descriptions that the model reads.

    @translated_docstring
    def list_files(self, path: str = ".") -> str:
        """List the files in a folder and below it."""
        return "\n".join(self._file_names(path)) or _("No files.")

    @translated_docstring
    def read_file(
        self,
        path: str,
        start: Annotated[int | None, N_("First line, counting from 1.")] = None,
        end: Annotated[int | None, N_("Last line, included.")] = None,
        line_numbers: bool = False,
    ) -> str:
        """Read a text file, or a range of its lines."""
        lines = self._load(path).lines
        if start is None:
            start = 1
        last_start = max(len(lines), 1)  # an empty file can be read too
        ends_before_start = end is not None and end < start
        if not 1 <= start <= last_start or ends_before_start:
            message = _("{path} has no such range. Its lines are 1 to {last}.")
            raise ToolError(message.format(path=path, last=len(lines)))
        chosen = lines[start - 1 : end]
        if line_numbers:
            chosen = [f"{number}: {line}" for number, line in enumerate(chosen, start)]
        return "\n".join(chosen)

    @translated_docstring
    def search(self, text: Annotated[str, N_("Plain text, in any case.")], path: str = ".") -> str:
        """Find the lines that contain some text."""
        if not text:
            raise ToolError(_("Give some text to search for."))
        matches = []
        for name, file in self._text_files(path):
            for number, line in enumerate(file.lines, 1):
                if text.casefold() in line.casefold():
                    matches.append(f"{name}:{number}: {line}")
        return "\n".join(matches) or _("No matches.")

    @translated_docstring
    def write_file(self, path: str, content: str) -> str:
        """Create a file, or replace all of it."""
        target = self._writable_path(path)
        file = TextFile.load(target, path) if target.exists() else TextFile()
        file.save(target, file.convert_line_endings(content))
        return _("Wrote {path}.").format(path=path)

    @translated_docstring
    def edit_file(self, path: str, old: Annotated[str, N_("Exact text that occurs once.")], new: str) -> str:
        """Replace one piece of text in a file."""
        target = self._writable_path(path)
        file = TextFile.load(target, path)
        if not old:
            raise ToolError(_("`old` is empty. Give the text to replace, or use write_file."))
        matches = file.find_all(old)
        if not matches:
            message = _("That text is not in {path}. Read the file, and copy it exactly, with no line numbers.")
            raise ToolError(message.format(path=path))
        if len(matches) > 1:
            message = ngettext(
                "That text is in {path} {count} time. Include more of what is around it.",
                "That text is in {path} {count} times. Include more of what is around it.",
                len(matches),
            )
            raise ToolError(message.format(path=path, count=len(matches)))
        [(start, end)] = matches
        file.save(target, file.raw_text[:start] + file.convert_line_endings(new) + file.raw_text[end:])
        return _("Edited {path}.").format(path=path)

    @translated_docstring
    def run_tests(self) -> str:
        """Run the project's unit tests."""
        test_files = [name for name in self._file_names(".") if Path(name).match("test*.py")]
        return run_unit_tests(test_files, self.root, self.timeout)

    def _load(self, name: str) -> TextFile:
        return TextFile.load(self.path(name), name)

    def _writable_path(self, name: str) -> Path:
        """Return the real path of a name, or raise ToolError if writing there could make a command run unasked."""
        target = self.path(name)
        parts = [part.casefold() for part in target.relative_to(self.root).parts]
        if ".git" in parts:  # Git would run a hook that was written there
            raise ToolError(_("{path} is Git's own, and the file tools do not change it.").format(path=name))
        for folder in self.rule_folders:
            # The file is checked apart from its folder, since it may be a link to somewhere else.
            if _is_within(target, folder) or _is_within(target, folder / rule_file.FILE_NAME):
                message = _("{path} is where approval rules are kept, and the file tools do not change it.")
                raise ToolError(message.format(path=name))
        return target

    def _file_names(self, path: str) -> list[str]:
        """Return the sorted names of the files at or below `path`, without links that lead outside."""
        top = self.path(path)
        if not top.exists():
            raise ToolError(_("There is no file or folder {path}.").format(path=path))
        files = [top] if top.is_file() else []
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = set(subfolders) - _IGNORED_FOLDERS  # os.walk enters only those that stay in this list
            files += [Path(folder, name) for name in names]
        inside = [file for file in files if _real_path(file).is_relative_to(self.root)]
        return sorted(file.relative_to(self.root).as_posix() for file in inside)

    def _text_files(self, path: str) -> Iterator[tuple[str, TextFile]]:
        """Yield the name and contents of each file at or below `path` that can be read as text."""
        for name in self._file_names(path):
            with contextlib.suppress(ToolError, OSError):
                yield name, self._load(name)


def _real_path(path: Path) -> Path:
    """Follow every link in a path. Unlike `Path.resolve`, this does not raise at a loop of links."""
    return Path(os.path.realpath(path))


def _is_within(target: Path, place: Path) -> bool:
    """Say whether `target` is `place` or lies below it, however either is spelt."""
    place_parts = _normalized_parts(_real_path(place))
    return _normalized_parts(target)[: len(place_parts)] == place_parts


def _normalized_parts(path: Path) -> list[str]:
    """Return a path's parts without what many disks ignore: case, how an accent is composed, and final dots."""
    return [unicodedata.normalize("NFC", part).casefold().rstrip(". ") for part in path.parts]
