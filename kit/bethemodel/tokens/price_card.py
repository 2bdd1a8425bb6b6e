"""The keys of a price card's file, as pydantic checks them."""

import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidatorFunctionWrapHandler, WrapValidator

from bethemodel.core.billing import MAX_RATE_DOLLARS, CacheRules

_STRICT = ConfigDict(strict=True, extra="forbid")  # a number in quotes, or a misspelt key, is an error
_DEFAULT_RULES = CacheRules()


def _keep_as_written(value: float, validate: ValidatorFunctionWrapHandler) -> float:
    """Check a rate without making it a float, so that the desk writes 2 back as 2, and not as 2.0."""
    validate(value)
    return value


Rate = Annotated[float, Field(ge=0, lt=MAX_RATE_DOLLARS, allow_inf_nan=False), WrapValidator(_keep_as_written)]


class CacheTable(BaseModel):
    """The [cache] table, which becomes `CacheRules`."""

    model_config = _STRICT

    minimum: int = Field(default=_DEFAULT_RULES.minimum, ge=0)
    step: int = Field(default=_DEFAULT_RULES.step, ge=1)
    lookback: int = Field(default=_DEFAULT_RULES.lookback, ge=0)


class PriceCard(BaseModel):
    """The whole file apart from `format`, which becomes `Prices`."""

    model_config = _STRICT

    name: str = ""  # if it is left out, `Prices` has the default
    date: datetime.date
    input: Rate
    cache_read: Rate
    cache_write: Rate
    output: Rate
    cache: CacheTable = Field(default_factory=CacheTable)
