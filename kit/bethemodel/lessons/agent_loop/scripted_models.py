"""The five scripted models that the learner's loop must work with. Each has one habit of a real model."""

from dataclasses import dataclass

from bethemodel.core.reply import ToolCall
from bethemodel.i18n import _

BOATS = ("Puffin", "Tern", "Skua")


@dataclass(frozen=True)
class ScriptedModel:
    """A model that sends fixed calls, one list in each reply. When they run out, it answers in words."""

    title: str
    replies: list[list[ToolCall]]

    def calls_in_first(self, count: int) -> list[ToolCall]:
        """Return all the calls of the first `count` replies."""
        return [call for calls in self.replies[:count] for call in calls]


def scripted_models(max_steps: int) -> list[ScriptedModel]:
    """Return the models, easiest first."""
    wrong_name = ToolCall("gateOf", {"boat": "Tern"})
    broken_json = ToolCall("gate_of", '{"boat": "Tern')
    unknown_boat = _gate_call("Titanic")
    return [
        ScriptedModel(_("A model that answers at once"), []),
        ScriptedModel(_("A model that talks while it calls a tool"), [[_gate_call("Puffin")], [_gate_call("Tern")]]),
        ScriptedModel(_("A model that sends three calls at once"), [[_gate_call(boat) for boat in BOATS]]),
        ScriptedModel(
            _("A model that makes mistakes"), [[wrong_name], [broken_json], [unknown_boat, _gate_call("Tern")]]
        ),
        ScriptedModel(_("A model that never stops"), [[_gate_call("Skua")] for _step in range(max_steps)]),
    ]


def _gate_call(boat: str) -> ToolCall:
    return ToolCall("gate_of", {"boat": boat})
