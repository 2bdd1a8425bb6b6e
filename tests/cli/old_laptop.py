"""A laptop on which another Jupyter has been used for years. Each of its leftovers could stop lesson 1."""

import json

from jupyter_server.auth import passwd

THEME_FILE = "lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings"
WIDGET_MANAGER = "@jupyter-widgets/jupyterlab-manager"
STOP_THE_KERNEL = "import os; os._exit(1)"
PROXIES = {
    "ALL_PROXY": "socks://127.0.0.1:{port}/",
    "HTTPS_PROXY": "socks5://127.0.0.1:{port}",
    "HTTP_PROXY": "127.0.0.1:{port}",
}


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


def read_files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def make(home, closed_port):
    """Fill a home folder, and return the variables of its user's shell. Their proxy is at `closed_port`."""
    server = {
        "ServerApp": {"base_url": "/old/", "root_dir": "/gone", "jpserver_extensions": {"jupyter_server_proxy": False}},
        "PasswordIdentityProvider": {"hashed_password": passwd("forgotten", "sha256")},
        "MappingKernelManager": {"default_kernel_name": "gone"},
    }
    other_python = {"argv": [str(home / "anaconda3" / "python")], "display_name": "Old", "language": "python"}
    old_widgets = {"name": WIDGET_MANAGER, "version": "3.0.0", "jupyterlab": {"_build": {"load": "gone.js"}}}
    files = {
        ".jupyter/jupyter_server_config.json": server,
        ".jupyter/jupyter_notebook_config.py": "c.NotebookApp.certfile = '/gone.pem'",
        ".jupyter/jupyter_lab_config.py": "import a_package_of_another_environment",
        ".jupyter/labconfig/page_config.json": {"disabledExtensions": {"anywidget": True}},
        ".jupyter/lab/workspaces/default-37a8.jupyterlab-workspace": {
            "data": {"layout-restorer:data": {"main": {"mode": "single-document"}}},
            "metadata": {"id": "default"},
        },
        f".jupyter/{THEME_FILE}": {"theme": "JupyterLab Dark"},
        "data/kernels/python3/kernel.json": other_python,
        "data/labextensions/half-installed/package.json": "{",
        "data/runtime": "A file stands for a folder that `sudo jupyter` made.",
        "data/notebook_secret": "a secret",
        "modules/kernels/python3/kernel.json": other_python,
        f"modules/labextensions/{WIDGET_MANAGER}/package.json": old_widgets,
        ".ipython/profile_default/startup/00-mine.py": STOP_THE_KERNEL,
        ".pythonrc": STOP_THE_KERNEL,
    }
    write_files(home, files)
    paths = {
        "HOME": home,
        "USERPROFILE": home,
        "JUPYTER_CONFIG_DIR": home / ".jupyter",
        "JUPYTER_DATA_DIR": home / "data",
        "JUPYTER_PATH": home / "modules",
        "JUPYTERLAB_DIR": home / "gone",
        "PYTHONSTARTUP": home / ".pythonrc",
        "REQUESTS_CA_BUNDLE": home / "gone.pem",
        "SSL_CERT_FILE": home / "gone.pem",
    }
    variables = {name: str(path) for name, path in paths.items()}
    variables |= {name: address.format(port=closed_port) for name, address in PROXIES.items()}
    return variables | {"JUPYTER_PREFER_ENV_PATH": "0", "NO_PROXY": "", "no_proxy": ""}
