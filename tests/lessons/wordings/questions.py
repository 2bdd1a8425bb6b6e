"""Every question, gathered from the `lesson_NN_name.py` files beside this one."""

import importlib
from pathlib import Path

FOLDER = Path(__file__).parent

# Keyed by the notebook's name and the question's, which together name its file of answers.
QUESTIONS = {
    (path.stem.removeprefix("lesson_"), name): question
    for path in sorted(FOLDER.glob("lesson_*.py"))
    for name, question in importlib.import_module(f"tests.lessons.wordings.{path.stem}").QUESTIONS.items()
}
