"""Runs a stored notebook's cells as Jupyter would: `python run_cells.py CELLS REPORT`.

The report says, for each cell, what it raised, the status of each check, and how many pictures it showed.
"""

import ast
import json
import logging
import re
import sys
import threading
from pathlib import Path

CHECKS = ("lesson.check", "course.check_setup")


def read_cells(path):
    """Each cell's code, with the outcome that its `# %%` line records."""
    _, *pieces = re.split(r"(?m)^# %% (.*)\n", Path(path).read_text(encoding="utf-8"))
    return [(code, json.loads(outcome)) for outcome, code in zip(pieces[::2], pieces[1::2], strict=True)]


class NoteChecks(ast.NodeTransformer):
    """Passes each check's verdict through `_note_check`, wherever in a cell the call is."""

    def visit_Call(self, node):
        self.generic_visit(node)
        if ast.unparse(node.func) in CHECKS:
            return ast.Call(ast.Name("_note_check", ast.Load()), [node], [])
        return node


def run(cells):
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    verdicts, shown = [], []

    def note_check(verdict):
        verdicts.append(verdict)
        return verdict

    def is_picture(thing):
        # A picture with nothing to draw is a verdict, which is displayable too.
        if getattr(thing, "status", None) in ("not tried", "not yet", "passed"):
            return False
        return bool(set(shell.display_formatter.format(thing)[0]) - {"text/plain"})

    shell.display_formatter.active_types = shell.display_formatter.format_types
    shell.ast_transformers.append(NoteChecks())
    shell.push({"_note_check": note_check, "display": lambda *things: shown.extend(things)})
    for code, _ in cells:
        verdicts.clear()
        shown.clear()
        result = shell.run_cell(code)
        outcome = {
            "raised": None if result.success else repr(result.error_before_exec or result.error_in_exec),
            "checks": [verdict.status for verdict in verdicts],
            "pictures": sum(map(is_picture, [*shown, result.result])),
        }
        yield {key: value for key, value in outcome.items() if value}


def main(cells, report):
    faults = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = lambda record: faults.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    threading.excepthook = lambda fault: logging.error("A background thread failed.", exc_info=fault.exc_value)
    outcomes = list(run(read_cells(cells)))
    Path(report).write_text(json.dumps({"cells": outcomes, "faults": faults}), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
