import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bethemodel._system import text_files
from bethemodel._system.text_files import NotTextError, decode_text, read_text

TEXTS = ["café\n\n潮 🌊 \u2028 tide\n", "潮の満ち引きを調べてください。\n港は北です。\n"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), *(("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be"))]
)
@pytest.mark.parametrize("padding", ["", "\x1a", "\x00" * 50])
def test_each_way_of_saving_gives_the_same_text(text, ending, mark, encoding, padding):
    assert decode_text((mark + text.replace("\n", ending) + padding).encode(encoding), "a.txt") == text


@pytest.mark.parametrize(
    ("data", "line", "readable"),
    [
        ("one\ncafé au lait".encode("cp1252"), 2, "one\ncaf"),
        ("one\n\n潮".encode("shift_jis"), 3, "one\n\n"),
        ("one\n潮".encode()[:-1], 2, "one\n"),
        ("one\n潮".encode("utf-8-sig")[:-1], 2, "one\n"),
        ("one\ntwo".encode("utf-16")[:-1], 2, "one\ntw"),
        ("こんにちは".encode("utf-16-le"), 1, "S0"),  # with no byte order mark
        (b"a first line\nand\x00another", 2, "a first line\nand"),
        (b"one\n" + "two".encode("utf-16-le"), 2, "one\nt"),
        (gzip.compress(b"one", mtime=0), 1, "\x1f"),
    ],
)
def test_the_rest_are_refused_by_name(tmp_path, data, line, readable):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(NotTextError, match=f"a.txt, line {line}: .*UTF-8") as caught:
        read_text(tmp_path / "a.txt")
    assert caught.value.readable == readable


def test_a_line_ending_that_was_converted_twice_leaves_a_blank_line():
    assert decode_text(b"one\r\r\ntwo", "a.txt") == "one\n\ntwo"


@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0"]), st.binary(max_size=30))
def test_any_bytes_give_clean_text_or_a_message(mark, data):
    try:
        assert not {"\r", "\0"} & set(decode_text(mark + data, "a.txt"))
    except NotTextError as error:
        assert str(error).startswith("a.txt")


@given(text=st.text("a港\r\n\0\x1a"), encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "shift_jis"]))
def test_a_file_read_in_pieces_is_the_file_read_whole(tmp_path, monkeypatch, text, encoding):
    monkeypatch.setattr(text_files, "_PIECE_BYTES", 5)
    path = tmp_path / "file"
    path.write_bytes(f"start{text}".encode(encoding))

    def outcome(read):
        try:
            return "".join(read(path))
        except text_files.NotTextError:
            return None

    assert outcome(text_files.read_text_in_pieces) == outcome(text_files.read_text)
