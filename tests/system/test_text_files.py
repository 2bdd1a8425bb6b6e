import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel._system.text_files import NotTextError, decode_text, read_text

TEXT = "café\n\n潮 🌊 \u2028 tide\n"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("padding", ["", "\x1a", "\x00" * 50])
def test_each_way_of_saving_gives_the_same_text(mark, ending, encoding, padding):
    assert decode_text((mark + TEXT.replace("\n", ending) + padding).encode(encoding), "a.txt") == TEXT


@pytest.mark.parametrize(
    ("data", "said", "readable"),
    [
        ("one\ncafé au lait".encode("cp1252"), "line 2: byte 0xE9 is not UTF-8.*code page", "one\ncaf"),
        ("one\n潮".encode()[:-1], "line 2: it ends in the middle", "one\n"),
        ("one\ntwo".encode("utf-16")[:-1], "line 2: it ends in the middle", "one\ntw"),
        (b"a first line\nand\x00another", "line 2: it has a zero byte", "a first line\nand"),
        (gzip.compress(b"one", mtime=0), "is a gzip file", ""),
    ],
)
def test_the_rest_are_refused_by_name(tmp_path, data, said, readable):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(NotTextError, match=f"a.txt.*{said}") as caught:
        read_text(tmp_path / "a.txt")
    assert caught.value.readable == readable


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]), st.binary(max_size=30))
def test_any_bytes_give_clean_text_or_a_message(mark, data):
    try:
        assert not {"\r", "\0"} & set(decode_text(mark + data, "a.txt"))
    except NotTextError as error:
        assert str(error).startswith("a.txt")
