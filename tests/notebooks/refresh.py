"""Store the outputs of a reference run: `python -m tests.notebooks.refresh [NOTEBOOK ...]`."""

import os
import re
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbval.plugin import get_sanitize_patterns

from bethemodel.lessons import copies
from tests.notebooks import kernels

PATTERNS = get_sanitize_patterns(kernels.SANITIZE.read_text(encoding="utf-8"))


def sanitised(text):
    for pattern, replacement in PATTERNS:
        text = re.sub(pattern, replacement, text)
    return text


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    metadata = notebook.metadata.copy()
    with tempfile.TemporaryDirectory() as scratch:
        variables = kernels.environment(Path(scratch))
        client = NotebookClient(notebook, record_timing=False, store_widget_state=False, coalesce_streams=True)
        client.timeout = 120
        client.execute(env=os.environ | variables, cwd=scratch)
        if faults := kernels.take_faults(variables):
            sys.exit(faults)
    notebook.metadata = metadata
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if "text" in output:
            output.text = sanitised(output.text)
        data = output.get("data", {})
        data.pop("application/vnd.jupyter.widget-view+json", None)  # the widget ended with its kernel
        data.update({kind: sanitised(value) for kind, value in data.items() if kind.startswith("text/")})
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or copies.sources()):
        refresh(path)
        print("Refreshed", path.name)
