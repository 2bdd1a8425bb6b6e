"""The Save panel, which downloads a conversation, and the form under History that opens a saved one."""

import time
from base64 import b64encode
from typing import Literal

from pydantic import Base64Bytes, BaseModel, field_validator

from bethemodel.core.conversation import related_turns
from bethemodel.desk.errors import UserError
from bethemodel.desk.messages import Action, FormResult, Panel
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.state import DeskState
from bethemodel.i18n import N_
from bethemodel.recording import lines, page


class SavePanel(Action):
    """The two download buttons."""

    def perform(self, state: DeskState) -> str:
        return TEMPLATES.macro("recordings.html", "panel")


class OpenForm(Action):
    """The form that takes a recording's file."""

    def perform(self, state: DeskState) -> str:
        return TEMPLATES.macro("recordings.html", "open_form")


class DownloadFields(BaseModel):
    """The button that was pressed: for a recording, or for a page."""

    kind: Literal["jsonl", "html"] = "jsonl"


class DownloadConversation(Action):
    """Give the browser a turn's conversation, with its workers, as a file."""

    turn: int
    fields: DownloadFields

    def perform(self, state: DeskState) -> FormResult:
        turns = related_turns(state.inbox.turns(), state.turn(self.turn))
        write = page.render_page if self.fields.kind == "html" else lines.write_recording
        started = time.strftime("%Y%m%d-%H%M%S", time.localtime(turns[0].arrived))
        name = f"conversation-{started}.{self.fields.kind}"
        return {
            "download": {"name": name, "text": write(turns)},
            "html": TEMPLATES.macro("recordings.html", "downloaded", name, len(turns)),
        }


class UploadedFile(BaseModel):
    """A file that the learner chose. It travels as bytes, so it is decoded just as a file on disk would be."""

    name: str
    base64: Base64Bytes  # pydantic has decoded it


class OpenFields(BaseModel):
    """The values that `OpenForm` submits."""

    file: UploadedFile

    @field_validator("file", mode="before")
    @classmethod
    def _accept_text(cls, file: object) -> object:
        """Take a recording's own text too, which is what a script has at hand."""
        return {"name": "recording.jsonl", "base64": b64encode(file.encode())} if isinstance(file, str) else file


class OpenRecording(Action):
    """Add a recording's turns to the history, and show the first. If some lines are damaged, the desk says so."""

    fields: OpenFields

    def perform(self, state: DeskState) -> FormResult:
        file = self.fields.file
        try:
            turns, damage = lines.read_recording(file.base64, file.name)
        except ValueError as error:
            raise UserError(str(error)) from None
        for turn in turns:
            turn.count_tokens()
        state.inbox.import_turns(turns)
        if damage:
            state.inbox.report(damage)
        return {"select": turns[0].number}


PANEL = Panel(
    "recordings",
    title=N_("Save"),
    summary=N_("Keep this conversation, or export it as a page"),
    fragments={"panel": SavePanel, "opener": OpenForm},
    actions={"download": DownloadConversation, "open": OpenRecording},
)
