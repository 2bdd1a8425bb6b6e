import subprocess

import pytest

from tests.agents import apart, gateway


@pytest.mark.agents(name="claude")
@pytest.mark.parametrize("switch", ["address", "foundry"])
@pytest.mark.parametrize("way", gateway.COMMANDS)
def test_claude_codes_own_settings_do_not_take_it_from_the_desk(way, switch, tmp_path, missing):
    if obstacle := apart.obstacle("claude"):
        missing(obstacle)
    command = apart.command(tmp_path, "-m", "tests.agents.gateway", way, switch)
    run = subprocess.run(command, capture_output=True, text=True, timeout=220)
    assert run.stdout.strip() == ("gateway" if way == "variables_alone" else "desk"), run.stderr
