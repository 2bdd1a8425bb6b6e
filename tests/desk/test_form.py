import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.core.request import Request, ToolDefinition
from bethemodel.desk.draft import Card, Draft
from bethemodel.desk.errors import UserError
from bethemodel.desk.form import build_form
from bethemodel.desk.validation import schema_problems
from bethemodel.desk.views import render_cards

SCHEMA = {
    "type": "object",
    "properties": {
        "note": {"type": "string"},
        "a/b|c!": {"type": "integer"},
        "deck": {"enum": ["upper", 2]},
        "wet": {"type": "boolean"},
        "size": {"anyOf": [{"type": "number"}, {"type": "array", "items": {"type": "string"}}]},
        "hold": {"$ref": "#/$defs/Hold"},
        "anything": True,
    },
    "$defs": {"Hold": {"properties": {"inner": {"$ref": "#/$defs/Hold"}, "kg": {"type": "number"}}}},
}

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)
holds = st.recursive(
    st.just({"kg": 1.5}), lambda inner: st.fixed_dictionaries({}, optional={"inner": inner}), max_leaves=3
)
cargo = st.fixed_dictionaries(
    {},
    optional={
        "note": st.text(),
        "a/b|c!": st.integers(),
        "deck": st.sampled_from(["upper", 2]),
        "wet": st.booleans(),
        "size": st.integers() | st.lists(st.text(), min_size=1, max_size=3),
        "hold": holds,
        "anything": json_values,
    },
)
KEYWORDS = ["type", "properties", "items", "anyOf", "allOf", "enum", "const", "$ref", "required", "default", "title"]
odd_schemas = st.recursive(
    json_values | st.sampled_from(["object", "array", "string", "null", "#", "#/properties"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYWORDS), inner, max_size=4),
)


@given(cargo)
def test_json_survives_a_trip_through_the_form(value):
    card = Card("load", json.dumps(value))
    card.switch_to_form(SCHEMA)
    assert card.raw is None
    assert json.loads(card.text(SCHEMA)) == value


@given(odd_schemas, json_values)
def test_no_schema_breaks_the_form_or_loses_json(schema, value):
    card = Card("load", json.dumps(value))
    try:
        card.switch_to_form(schema)
    except UserError:
        assert card.raw == json.dumps(value)
    assert json.loads(card.text(schema)) == value
    request = Request("chat", "m", {}, (), tools=(ToolDefinition("load", "tools[0]", schema=schema),))
    assert "<fieldset" in render_cards(request, Draft(calls=[card]))
    assert all(isinstance(problem, str) for problem in schema_problems(value, schema, "It"))


def test_each_type_gets_its_own_kind_of_field():
    kinds = [field.kind for field in build_form(SCHEMA, {}).children]
    assert kinds == ["text", "number", "select", "select", "either", "object", "json"]


def test_blank_fields_are_left_out_unless_null_is_what_is_required():
    schema = {"properties": {"a": {"type": "string"}, "b": {"type": ["string", "null"]}}, "required": ["a", "b"]}
    assert build_form(schema, {}).to_json() == {"b": None}
    assert build_form(schema, {"/a!": "on"}).to_json() == {"a": "", "b": None}


@pytest.mark.parametrize(
    ("reference", "kind"),
    [
        ("#/$defs/a~1b%20c", "text"),
        ("#/$defs/several/1", "number"),
        ("#/$defs/several/2", "json"),
        ("#/$defs/several/first", "json"),
        ("#/$defs/several/0/deeper", "json"),
        ("#anchor", "json"),
        ("other.json#/$defs/several/1", "json"),
        (7, "json"),
    ],
)
def test_a_reference_is_followed_only_to_a_place_in_the_same_schema(reference, kind):
    definitions = {"a/b c": {"type": "string"}, "several": [5, {"type": "integer"}]}
    [field] = build_form({"properties": {"it": {"$ref": reference}}, "$defs": definitions}, {}).children
    assert field.kind == kind


def test_full_width_digits_are_a_number():
    assert build_form({"properties": {"n": {"type": "number"}}}, {"/n": "－１２．５"}).to_json() == {"n": -12.5}


def test_json_that_the_form_cannot_hold_stays_as_typed():
    card = Card("load", '{"surprise": 1}')
    with pytest.raises(UserError, match="no place"):
        card.switch_to_form(SCHEMA)
    assert card.raw == '{"surprise": 1}'
