"""The keys of a price card's file, as pydantic checks them."""

import datetime
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidatorFunctionWrapHandler, WrapValidator

from bethemodel.core.billing import EXAMPLE_PRICES, MAX_RATE_DOLLARS, CacheRules, LookbackUnit, Match

_STRICT = ConfigDict(strict=True, extra="forbid")  # a number in quotes, or a misspelt key, is an error
_FORMAT_1_RULES = CacheRules()


def _keep_as_written(value: float, validate: ValidatorFunctionWrapHandler) -> float:
    """Check a rate without making it a float, so that the desk writes 2 back as 2, and not as 2.0."""
    validate(value)
    return value


Rate = Annotated[float, Field(ge=0, lt=MAX_RATE_DOLLARS, allow_inf_nan=False), WrapValidator(_keep_as_written)]


class CacheTableFormat1(BaseModel):
    """The [cache] table of format 1, which has only numbers. `CacheRules` gives the other rules their old values."""

    model_config = _STRICT

    minimum: int = Field(default=_FORMAT_1_RULES.minimum, ge=0)
    step: int = Field(default=_FORMAT_1_RULES.step, ge=1)
    lookback: int = Field(default=_FORMAT_1_RULES.lookback, ge=0)


class CacheTable(CacheTableFormat1):
    """The [cache] table, which becomes `CacheRules`."""

    match: Match = EXAMPLE_PRICES.cache.match
    lookback_unit: LookbackUnit = EXAMPLE_PRICES.cache.lookback_unit


class PriceCardFormat1(BaseModel):
    """A whole file of format 1 apart from `format`, which becomes `Prices`."""

    model_config = _STRICT

    name: str = ""  # if it is left out, `Prices` has the default
    date: datetime.date
    input: Rate
    cache_read: Rate
    cache_write: Rate
    output: Rate
    cache: CacheTableFormat1 = Field(default_factory=CacheTableFormat1)


class PriceCard(PriceCardFormat1):
    """A whole file of format 2, which can name the cache's rules."""

    cache: CacheTable = Field(default_factory=CacheTable)
