"""What `connect` and `env` do about Claude Code's settings. tests/agents/test_gateway.py tries them on the real one."""

import json
import os
import plistlib
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from bethemodel.cli import commands
from bethemodel.connect import claude_settings, settings

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Uses a POSIX shell's quoting, and file modes.")
GATEWAY = {"env": {"ANTHROPIC_BASE_URL": "https://gateway.example"}}


@pytest.fixture(autouse=True)
def managed(tmp_path, monkeypatch):
    monkeypatch.setenv("BETHEMODEL_HOME", str(tmp_path / "my home"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(claude_settings, "MANAGED_FOLDER", tmp_path)
    monkeypatch.setattr(claude_settings, "MANAGED_PREFERENCES_FOLDER", tmp_path)
    (tmp_path / "managed-settings.d").mkdir()
    (tmp_path / "claude").touch(0o700)
    return tmp_path


def test_env_names_a_private_file_that_has_the_desk_and_cancels_other_providers(desk):
    result = CliRunner().invoke(commands, ["env", "claude", "--shell", "bash"])
    command = result.stdout.partition("# Then run: ")[2]
    assert command in result.stderr and desk.api_key not in command
    words = shlex.split(command)
    path = Path(words[words.index("--settings") + 1])
    variables = json.loads(path.read_bytes())["env"]
    assert (variables["ANTHROPIC_BASE_URL"] + "/v1", variables["CLAUDE_CODE_USE_BEDROCK"]) == (desk.base_url, "")
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("command", ["env", "connect"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("managed-settings.json", json.dumps(GATEWAY).encode("utf-8-sig")),
        ("managed-settings.d/10-cloud.json", b'{"env": {"CLAUDE_CODE_USE_VERTEX": 1}}'),
        ("com.anthropic.claudecode.plist", plistlib.dumps(GATEWAY, fmt=plistlib.FMT_BINARY)),
    ],
)
def test_managed_settings_that_name_a_provider_stop_the_command(desk, managed, command, name, content):
    (managed / name).write_bytes(content)
    result = CliRunner().invoke(commands, [command, "claude"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert str(managed / name) in result.stderr and "Its model is you" not in result.stderr


@pytest.mark.parametrize("text", ["{", "[]", '{"env": 1}', '{"env": {"CLAUDE_CODE_USE_BEDROCK": "0", "EDITOR": "vi"}}'])
def test_other_managed_settings_do_not(desk, managed, text):
    (managed / "managed-settings.json").write_text(text, encoding="utf-8")
    assert CliRunner().invoke(commands, ["env", "claude"]).exit_code == 0


def test_the_files_path_stays_one_word_of_a_comment(monkeypatch):
    url = "http://127.0.0.1:8765/v1"
    monkeypatch.setenv("BETHEMODEL_HOME", "/O'Neil home")
    assert "--settings '/O''Neil home/claude-settings/8765.json' " in settings.script(url, "k", "powershell", "claude")
    assert '--settings "/O\'Neil home/claude-settings/8765.json" ' in settings.script(url, "k", "cmd", "claude")
    monkeypatch.setenv("BETHEMODEL_HOME", "/two\nlines")
    with pytest.raises(ValueError, match="line break"):
        settings.script(url, "k", "bash", "claude")
