import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from bethemodel.connect import agents, settings

URL = "http://127.0.0.1:8765/v1"
AWKWARD = "a b'c\"d\\' $HOME `x` $(x) (x) *;&|#~{1,2} 日本\\"


@pytest.mark.parametrize("agent", [None, *settings.AGENTS])
@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_a_real_shell_gets_every_value_unchanged(shell, agent, tmp_path, missing):
    if not (program := shutil.which(shell)):
        missing(f"{shell} is not on PATH.")
    dump = shlex.join([sys.executable, "-Sc", "import json, os; print(json.dumps(dict(os.environ)))"])
    before = {"PATH": os.defpath, "HOME": str(tmp_path), "LANG": "C.UTF-8", "NO_PROXY": "intranet"}
    script = settings.script(URL, AWKWARD, shell, agent) + dump
    after = json.loads(subprocess.run([program, "-c", script], env=before, capture_output=True, check=True).stdout)
    standard = {"OPENAI_API_KEY": AWKWARD, "OPENAI_BASE_URL": URL, "ANTHROPIC_BASE_URL": "http://127.0.0.1:8765"}
    expected = agents.endpoint_config(agent, URL, AWKWARD).variables if agent else standard
    assert {name: after[name] for name in expected} == expected
    assert after["NO_PROXY"] == after["no_proxy"] == "127.0.0.1,intranet"


def test_windows_shells_are_quoted_their_own_way():
    assert "$env:OPENAI_API_KEY = 'it''s ’’$x'\n" in settings.script(URL, "it's ’$x", "powershell")
    assert 'set "OPENAI_API_KEY=a&b"\n' in settings.script(URL, "a&b", "cmd")
    assert "\nrem Then run: opencode\n" in settings.script(URL, "key", "cmd", "opencode")


@pytest.mark.parametrize(
    ("key", "shell", "agent"),
    [("%PATH%", "cmd", None), ('"&x', "cmd", None), ("a\nb", "bash", None), ("k", "csh", None), ("k", "bash", "hal")],
)
def test_what_cannot_be_written_safely_is_refused(key, shell, agent):
    with pytest.raises(ValueError):
        settings.script(URL, key, shell, agent)
