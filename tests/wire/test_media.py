import base64

import pytest

from bethemodel.tokens.count import count_request
from bethemodel.wire import chat, messages, responses
from tests.support import png

DATA = base64.b64encode(png(170, 170)).decode()
URL = f"data:image/png;base64,{DATA}"
BLOCK = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DATA}}


def said(part, role="user"):
    return {"role": role, "content": [part]}


@pytest.mark.parametrize(
    ("wire", "node", "pictures"),
    [
        (chat, said({"type": "image_url", "image_url": {"url": URL}}), 1),
        (chat, said({"type": "image_url", "image_url": {"url": URL}}, "tool"), 1),
        (chat, said({"type": "input_audio", "input_audio": {"data": DATA, "format": "wav"}}), 0),
        (chat, said({"type": "file", "file": {"file_data": f"data:application/pdf;base64,{DATA}"}}), 0),
        (responses, said({"type": "input_image", "image_url": URL}), 1),
        (responses, {"type": "function_call_output", "output": [{"type": "input_image", "image_url": URL}]}, 1),
        (responses, {"type": "computer_call_output", "output": {"image_url": URL}}, 1),
        (responses, {"type": "image_generation_call", "result": DATA}, 0),
        (responses, said({"type": "input_file", "file_data": DATA}), 0),
        (responses, {"type": "reasoning", "encrypted_content": DATA}, 0),
        (responses, {"type": "compaction", "encrypted_content": DATA}, 0),
        (messages, said(BLOCK), 1),
        (messages, said({"type": "tool_result", "content": [BLOCK]}), 1),
        (messages, said({"type": "document", "source": {"type": "content", "content": [BLOCK]}}), 1),
        (messages, said({"type": "document", "source": {"type": "base64", "data": DATA}}), 0),
        (messages, said({"type": "thinking", "thinking": "Hm.", "signature": DATA}), 0),
        (messages, said({"type": "redacted_thinking", "data": DATA}), 0),
    ],
    ids=lambda value: getattr(value, "NAME", ""),
)
def test_base64_is_never_text(wire, node, pictures):
    request = wire.parse({"model": "m", "max_tokens": 9, "input" if wire is responses else "messages": [node]})
    assert [image.data for item in request.items for image in item.images] == [DATA] * pictures
    assert DATA[100:140] not in request.text()
    assert 0 < count_request(request).total - (49 if wire is messages else 44) * pictures < 80


def test_a_text_document_stays_readable():
    document = {"type": "document", "source": {"type": "text", "data": "ACGT" * 200}}
    assert "ACGT" * 200 in messages.parse_context({"model": "m", "messages": [said(document)]}).text()
