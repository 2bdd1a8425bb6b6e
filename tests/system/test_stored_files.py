from typing import Annotated, Literal

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel._system.stored_files import (
    NewerFormatError,
    StoredFileError,
    StoredFormat,
    load_json,
    load_toml,
    read_versioned,
)


class Boat(pydantic.BaseModel, extra="forbid", strict=True):
    seats: Annotated[int, pydantic.Field(gt=0)]
    kind: Literal["ferry", "tug"] = "ferry"


class Fleet(pydantic.BaseModel, extra="forbid", strict=True):
    boats: list[Boat]


FLEET = StoredFormat(Fleet)


def test_a_good_file_gives_its_model():
    data = load_toml("format = 1\n[[boats]]\nseats = 12", "fleet.toml")
    assert read_versioned(data, FLEET, "fleet.toml") == Fleet(boats=[Boat(seats=12)])


def test_a_version_may_be_optional():
    assert read_versioned({"boats": []}, StoredFormat(Fleet, version_required=False), "fleet.toml").boats == []


def test_a_newer_version_is_told_apart_from_damage_whatever_it_holds():
    with pytest.raises(NewerFormatError, match=r"fleet\.toml.*2"):
        read_versioned({"format": 2, "ships": None}, FLEET, "fleet.toml")


@pytest.mark.parametrize(
    ("data", "key"),
    [
        ({"boats": []}, "format"),
        ({"format": True, "boats": []}, "format"),
        ({"format": "1", "boats": []}, "format"),
        ({"format": 1}, "boats"),
        ({"format": 1, "boats": [], "bots": []}, "bots"),
        ({"format": 1, "boats": [{"seats": 1}, {"seats": "2"}]}, "boats[1].seats"),
        ({"format": 1, "boats": [{"seats": 0}]}, "boats[0].seats"),
        ({"format": 1, "boats": [{"seats": 1, "kind": "{raft}"}]}, "boats[0].kind"),
    ],
)
def test_an_error_names_the_file_and_the_key(data, key):
    with pytest.raises(StoredFileError) as caught:
        read_versioned(data, FLEET, "fleet.toml")
    assert str(caught.value).startswith(f"fleet.toml: {key} ")
    assert not isinstance(caught.value, NewerFormatError)


@pytest.mark.parametrize(("load", "text"), [(load_toml, "format = 1\nseats = "), (load_json, '{"format": 1,\n"seats"')])
def test_a_syntax_error_names_the_file_and_the_line(load, text):
    with pytest.raises(StoredFileError, match=r"^fleet .*line 2"):
        load(text, "fleet")


KEYS = st.sampled_from(["boats", "seats", "kind", "{0}"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_data_gives_a_model_or_a_message(data):
    try:
        assert len(read_versioned({"format": 1, **data}, FLEET, "fleet").boats) == len(data["boats"])
    except StoredFileError as error:
        assert str(error).startswith("fleet: ")


def test_a_repeated_key_is_refused_unless_its_values_agree():
    assert load_json('{"a": [1], "b": 2, "a": [1]}', "f.json") == {"a": [1], "b": 2}
    with pytest.raises(StoredFileError, match=r"f\.json: The key '01_hello' is there more than once"):
        load_json('{"passed": {"01_hello": ["a"], "01_hello": ["b"]}}', "f.json")


@pytest.mark.parametrize(("load", "text"), [(load_json, "{\n%s\n}"), (load_toml, "format = 1\n%s")])
def test_an_unfinished_merge_is_named(load, text):
    with pytest.raises(StoredFileError, match="a merge conflict is marked with <<<<<<<, at line 2"):
        load(text % "<<<<<<< HEAD\n=======\n>>>>>>> theirs", "file")
