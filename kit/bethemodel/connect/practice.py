"""The practice project: a few lines of Python with one failing test, whose bug is drawn for each run."""

import json
import os
import random
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from bethemodel._system import home
from bethemodel._system.files import write_atomically

_FORMAT = 1
_SHOPS = ("bakery", "bookshop", "florist", "grocer", "nursery", "teahouse")

_MODULE = '''\
"""What an order from the {shop} costs. Amounts are in cents."""

DELIVERY = {delivery}
FREE_DELIVERY_FROM = {threshold}


def subtotal(price, count):
    {subtotal}


def delivery(amount):
    {delivery_fee}


def after_voucher(amount, voucher):
    {after_voucher}
'''

_TESTS = """\
import unittest

import {shop}


class Orders(unittest.TestCase):
    def test_subtotal(self):
        self.assertEqual({shop}.subtotal({price}, {count}), {cost})

    def test_delivery(self):
        self.assertEqual({shop}.delivery({threshold} - 1), {delivery})
        self.assertEqual({shop}.delivery({threshold}), 0)

    def test_after_voucher(self):
        self.assertEqual({shop}.after_voucher({cost}, {price}), {rest})
        self.assertEqual({shop}.after_voucher({price}, {cost}), 0)
"""

_LINES = {  # for each function, the right line and then the wrong ones
    "subtotal": ("return price * count", "return price + count", "return price * (count - 1)"),
    "delivery_fee": (
        "return 0 if amount >= FREE_DELIVERY_FROM else DELIVERY",
        "return 0 if amount > FREE_DELIVERY_FROM else DELIVERY",
        "return DELIVERY if amount >= FREE_DELIVERY_FROM else 0",
    ),
    "after_voucher": ("return max(amount - voucher, 0)", "return min(amount - voucher, 0)", "return amount - voucher"),
}


@dataclass(frozen=True)
class Project:
    """Replacing the line `wrong` with `right`, in the file `module`, makes `python -m unittest` pass."""

    folder: Path
    module: str
    wrong: str
    right: str


def build(folder: Path | None = None, seed: int | str | None = None) -> Project:
    """Write a project, by default in a new temporary folder. No file is overwritten. BETHEMODEL_SEED fixes the draw."""
    draw = random.Random(os.environ.get("BETHEMODEL_SEED") if seed is None else seed)
    shop, broken = draw.choice(_SHOPS), draw.choice(list(_LINES))
    price, count = draw.randrange(120, 900, 5), draw.randint(3, 9)
    right, *mistakes = _LINES[broken]
    wrong = draw.choice(mistakes)
    facts = {name: lines[0] for name, lines in _LINES.items()} | {broken: wrong, "shop": shop}
    numbers = {"price": price, "count": count, "cost": price * count, "rest": price * (count - 1)}
    numbers |= {"delivery": draw.randrange(250, 700, 10), "threshold": draw.randrange(2000, 6000, 100)}
    files = {
        f"{shop}.py": _MODULE.format(**facts, **numbers),
        f"test_{shop}.py": _TESTS.format(**facts, **numbers),
        "README.md": f"# The {shop}\n\nOne test fails. Run the tests with `python -m unittest`.\n",
    }
    folder = (folder or Path(tempfile.mkdtemp(prefix="bethemodel-practice-"))).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        with (folder / name).open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    return Project(folder, f"{shop}.py", wrong, right)


def save_latest(project: Project) -> None:
    """Note the project for `latest()`. The note is kept outside the project, since it gives the answer away."""
    home.private_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    note = {"format": _FORMAT, **asdict(project), "folder": str(project.folder)}
    write_atomically(home.private_folder() / "practice.json", json.dumps(note))


def latest() -> Project | None:
    """The project that `bethemodel connect` built last, if it is still there."""
    try:
        note = json.loads((home.private_folder() / "practice.json").read_text(encoding="utf-8"))
        if note["format"] <= _FORMAT:
            project = Project(Path(note["folder"]), note["module"], note["wrong"], note["right"])
            return project if project.folder.is_dir() else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
    raise ValueError("A newer release of bethemodel built the last practice project. Upgrade, or connect again.")
