"""Claude Code, on a machine whose settings name a gateway. Prints where its first request went.

This runs inside the namespace that `apart` makes. The gateway is a second desk, with the same key.
"""

import json
import socket
import subprocess
import sys
from pathlib import Path

import bethemodel
from tests.support import until

KIT = "python -m bethemodel"
APPLY = f'eval "$({KIT} env claude --port $PORT)"'
COMMANDS = {
    "variables_alone": f'eval "$({KIT} env --port $PORT)"; exec claude -p Hello',
    "connect": f"exec {KIT} connect claude --port $PORT --project . -- -p Hello",
    "env": f"{APPLY}; exec claude -p Hello",
    "env_with_its_command": f"{APPLY}; unset CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST; "
    f'''eval "exec $({KIT} env claude --port $PORT | sed -n 's/^# Then run: //p') -p Hello"''',
}


def main(way, switch):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Agents are run only where there is no network."
    desks = {"desk": bethemodel.Desk(0), "gateway": bethemodel.Desk(0)}
    address = desks["gateway"].base_url.removesuffix("/v1")
    variables = {"ANTHROPIC_BASE_URL": address, "ANTHROPIC_AUTH_TOKEN": desks["gateway"].api_key}
    if switch == "foundry":
        variables = {
            "CLAUDE_CODE_USE_FOUNDRY": "1",
            "ANTHROPIC_FOUNDRY_BASE_URL": address,
            "ANTHROPIC_FOUNDRY_API_KEY": desks["gateway"].api_key,
        }
    project = Path.home() / "project"
    for path in (Path.home() / ".claude/settings.json", project / ".claude/settings.local.json"):
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps({"env": variables}), encoding="utf-8")
    offline = "export CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 DISABLE_AUTOUPDATER=1"
    script = f"{offline}; PORT={desks['desk'].state.port}; {COMMANDS[way]}"
    agent = subprocess.Popen(["bash", "-c", script], cwd=project, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    print(*until(lambda: [name for name, desk in desks.items() if desk.pending], 150))
    agent.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
