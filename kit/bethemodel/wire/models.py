"""The list of models. One body has the fields of both the OpenAI and the Anthropic SDK."""

from bethemodel.core.json_text import Json

MODEL = "human"


def describe_model(name: str) -> Json:
    """Return the description of a model. Every name is accepted."""
    return {
        "id": name,
        "object": "model",
        "created": 0,
        "owned_by": "bethemodel",
        "type": "model",
        "display_name": name,
        "created_at": "1970-01-01T00:00:00Z",
        "lifecycle": "active",
    }


def list_models() -> Json:
    """Return the list of models, which has one entry."""
    return {"object": "list", "data": [describe_model(MODEL)], "has_more": False, "first_id": MODEL, "last_id": MODEL}
