"""What all the objects in a recording share."""

from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, PlainValidator, Strict

from bethemodel.core.json_text import Json
from bethemodel.i18n import _

T = TypeVar("T")


def _require_number(value: object) -> float:
    """Return a number unchanged. pydantic's own float would turn 2 into 2.0, which is written differently."""
    if not isinstance(value, int | float):
        raise ValueError(_("This must be a number, not {value}.").format(value=repr(value)[:80]))
    return value


Number = Annotated[float, PlainValidator(_require_number)]
Array = Annotated[tuple[T, ...], Strict(False)]  # a list in the file, and a tuple here as in the core


class StoredObject(BaseModel):
    """An object in a recording. A key that this release does not know is ignored."""

    model_config = ConfigDict(strict=True, extra="ignore")

    def to_json(self, *, with_defaults: bool = False) -> Json:
        """Return the object as JSON values. A field that has its default is left out, unless `with_defaults`.

        `model_dump` would walk through a request's body too, and on Windows it refuses one that is deeply nested.
        """
        stored = {}
        for name, field in type(self).model_fields.items():
            value = getattr(self, name)
            if with_defaults or value != field.default:
                stored[field.alias or name] = _to_json(value)
        return stored


def _to_json(value: object) -> object:
    if isinstance(value, tuple):
        return [_to_json(child) for child in value]
    return value.to_json() if isinstance(value, StoredObject) else value
