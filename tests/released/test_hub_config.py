"""An instructor's copy of the JupyterHub config that 0.1.0 shipped still loads."""

import runpy
from pathlib import Path

from traitlets.config import Config


def test_the_released_config_finds_the_kits_settings_for_jupyter():
    file = Path(__file__).parent / "0.1.0" / "jupyterhub_config.py.txt"
    config = runpy.run_path(str(file), {"get_config": Config})["c"]
    assert Path(config.Spawner.environment["JUPYTER_CONFIG_PATH"], "jupyter_server_config.json").is_file()
