"""Where this package's templates and style sheets are."""

from pathlib import Path

from bethemodel.core.request import PARTS
from bethemodel.render.templates import Templates

TEMPLATES = Templates(Path(__file__).with_name("templates"), helpers={"PARTS": PARTS})
STATIC = Path(__file__).with_name("static")
