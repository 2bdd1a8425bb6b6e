"""JupyterHub for a class: `jupyterhub -f hub/jupyterhub_config.py`, as root. See docs/jupyterhub.md."""

import os
import sys
from pathlib import Path

from bethemodel.cli.lab import SETTINGS

c = get_config()  # noqa: F821

# Learners sign in with their accounts on this host. Those are what keep their files and keys apart.
c.Authenticator.allowed_users = set(os.environ.get("BETHEMODEL_LEARNERS", "").replace(",", " ").split())

# Put a proxy with TLS in front of this address.
c.JupyterHub.bind_url = os.environ.get("BETHEMODEL_HUB_URL", "http://127.0.0.1:8000")

# Each server starts by copying the lessons that its learner lacks.
programs = Path(sys.executable).parent
copy_then_serve = '"$0" -m bethemodel copy && exec "$0" -m jupyterhub.singleuser "$@"'
c.Spawner.cmd = ["sh", "-c", copy_then_serve, sys.executable]
c.Spawner.notebook_dir = "~/bethemodel-lessons"
c.Spawner.default_url = "/lab/tree/00_start_here.ipynb"
c.Spawner.http_timeout = 180  # a whole class starts at once
c.Spawner.environment = {
    "BETHEMODEL_PORT": "0",  # a free port for each desk
    "JUPYTER_CONFIG_PATH": str(SETTINGS),
    "PATH": os.pathsep.join([str(programs), os.environ["PATH"]]),
}
