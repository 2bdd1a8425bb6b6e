import inspect
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from bethemodel.cli import commands
from tests.i18n.pseudo import scramble


def every_command(command, path=()):
    yield path, command
    for name, below in getattr(command, "commands", {}).items():
        yield from every_command(below, (*path, name))


COMMANDS = {" ".join(path): command for path, command in every_command(commands)}


def without_spaces(text):
    return "".join(text.replace("\b", "").split())


def shown_help(name):
    result = CliRunner().invoke(commands, [*name.split(), "--help"], catch_exceptions=False)
    assert result.exit_code == 0
    return without_spaces(result.output)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_docstring_is_translated(name, pseudo_language, monkeypatch):
    docstring = inspect.cleandoc(COMMANDS[name].help)
    assert without_spaces(scramble(docstring)) in shown_help(name)
    monkeypatch.delenv("BETHEMODEL_LANG")
    assert without_spaces(docstring) in shown_help(name)


def test_the_list_of_commands_and_the_options_are_translated(pseudo_language):
    for english in ("Run a desk as a web page", "Show the version and exit."):
        assert without_spaces(english) not in shown_help("")
    assert without_spaces(scramble("Run a desk as a web")) in shown_help("")
    assert without_spaces(scramble("Show the version and exit.")) in shown_help("")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_options_help_is_translated(name, pseudo_language):
    helps = [option.help for option in COMMANDS[name].params if isinstance(option, click.Option) and option.help]
    shown = shown_help(name)
    assert [text for text in helps if without_spaces(scramble(text)) not in shown] == []


def test_help_imports_nothing_slow():
    code = "import sys, bethemodel.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert click.__name__ in loaded
    assert {"babel", "jinja2", "jupyterlab", "openai", "pydantic", "tiktoken", "uvicorn"}.isdisjoint(loaded)
