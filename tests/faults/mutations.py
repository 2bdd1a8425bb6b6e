"""Damaging a JSON value at random, with pieces that a parser is likely to trip on."""

import copy

KINDS = (
    "message function_call function_call_output custom_tool_call tool_search_output tool_search compaction namespace"
)
KINDS += " item_reference additional_tools input_image image image_url tool_use tool_result custom json_schema text"
VALUES = [None, True, 0, -1, 1.5, "", "x", "data:;base64,", [], [None], [[]], ["x"], [{}], {}, {"type": []}, {"id": 1}]
VALUES += [
    10**30,
    -(10**30),
    1e300,
    "\ud83d",
    "\x00",
    "\u2028",
    "<i>",
    "{{ 1 }}",
    "{",
    "日本" * 40,
    "data:image/png;base64,AA",
]
VALUES += [{"$ref": "#"}, {"anyOf": []}, {"enum": []}, {"properties": {"": None}}, {"required": [[]]}, {"name": ""}]
VALUES += [*KINDS.split(), *({"type": kind} for kind in KINDS.split())]
KEYS = "type id role content name namespace tools tool_choice text format output_config output_format response_format"
KEYS += " reasoning conversation stream stream_options source input output system is_error call_id encrypted_content"


def mutate(body, rng):
    node = body
    while rng.random() < 0.75:
        children = node.items() if isinstance(node, dict) else enumerate(node)
        inner = [v for k, v in children if v and isinstance(v, (dict, list))]
        node = rng.choice(inner) if inner else node
    if isinstance(node, list):
        node.insert(rng.randrange(len(node)), copy.deepcopy(rng.choice(VALUES)))
    else:
        node[rng.choice(list(node) if rng.random() < 0.6 else KEYS.split())] = copy.deepcopy(rng.choice(VALUES))
