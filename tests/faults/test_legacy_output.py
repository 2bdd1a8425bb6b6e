"""Output to a terminal or a pipe whose encoding lacks the characters."""

import json
import os
import subprocess
import sys


def printed(folder, *arguments):
    variables = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run([sys.executable, *arguments], cwd=folder, env=variables, capture_output=True)
    assert ran.stderr == b""
    return ran.stdout.decode("cp1252")


def test_commands_spell_out_what_they_cannot_print(tmp_path):
    assert "café \\u6e2f" in printed(tmp_path, "-m", "bethemodel", "copy", "--dir", "café 港")
    assert (tmp_path / "café 港" / "01_hello.ipynb").exists()
    printed(tmp_path, "-m", "bethemodel", "claims", "add", "港 🌊", "--file", "café 港")
    assert "\\u6e2f" in printed(tmp_path, "-m", "bethemodel", "claims", "check")
    [claim] = json.loads(printed(tmp_path, "-m", "bethemodel", "claims", "report", "--json"))["claims"]
    assert claim["text"] == "港 🌊"


def test_so_does_the_agents_log(tmp_path):
    code = "from bethemodel.agent import User; User().show('agent', 'caf\\xe9 \\u6e2f')"
    assert printed(tmp_path, "-c", code).split() == ["agent", "café", "\\u6e2f"]
