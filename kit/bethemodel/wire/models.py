"""The model list. One body satisfies both the OpenAI and the Anthropic SDK."""

from bethemodel.core.json_text import Json

MODEL = "human"


def model(name: str) -> Json:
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


def listing() -> Json:
    return {"object": "list", "data": [model(MODEL)], "has_more": False, "first_id": MODEL, "last_id": MODEL}
