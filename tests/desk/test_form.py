import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel.desk import form
from bethemodel.desk.draft import Card, UserError
from bethemodel.desk.resources import TEMPLATES
from bethemodel.desk.validation import problems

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
    card.to_form(SCHEMA)
    assert card.raw is None
    assert json.loads(card.text(SCHEMA)) == value


@given(odd_schemas, json_values)
def test_no_schema_breaks_the_form_or_loses_json(schema, value):
    card = Card("load", json.dumps(value))
    try:
        card.to_form(schema)
    except UserError:
        assert card.raw == json.dumps(value)
    assert json.loads(card.text(schema)) == value
    assert "<fieldset" in TEMPLATES.macro(
        "composer.html", "cards", [(card, None, form.build(schema, card.values))], None
    )
    assert all(isinstance(problem, str) for problem in problems(value, schema, "It"))


def test_each_type_gets_its_own_kind_of_field():
    kinds = [field.kind for field in form.build(SCHEMA, {}).children]
    assert kinds == ["text", "number", "select", "select", "either", "object", "json"]


def test_blank_fields_are_left_out_unless_null_is_what_is_required():
    schema = {"properties": {"a": {"type": "string"}, "b": {"type": ["string", "null"]}}, "required": ["a", "b"]}
    assert form.build(schema, {}).read() == {"b": None}
    assert form.build(schema, {"/a!": "on"}).read() == {"a": "", "b": None}


def test_full_width_digits_are_a_number():
    assert form.build({"properties": {"n": {"type": "number"}}}, {"/n": "－１２．５"}).read() == {"n": -12.5}


def test_json_that_the_form_cannot_hold_stays_as_typed():
    card = Card("load", '{"surprise": 1}')
    with pytest.raises(UserError, match="no place"):
        card.to_form(SCHEMA)
    assert card.raw == '{"surprise": 1}'
