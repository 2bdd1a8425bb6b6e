"""A small agent that speaks each wire through its real SDK, and a stand-in for it."""

import json

from bethemodel import ToolCall
from bethemodel.lessons.stand_in import standing_in
from tests.wire.sdks import SCHEMA, anthropic_client, openai_client

QUESTION, RULES = "When is high tide at 港?", "Be brief.\nUse the tide table."


def chat(desk, table="06:42", rules=RULES):
    messages = [{"role": "system", "content": rules}, {"role": "user", "content": QUESTION}]
    tools = [{"type": "function", "function": {"name": "look", "description": "Read the table.", "parameters": SCHEMA}}]
    with openai_client(desk) as client:
        while True:
            said = client.chat.completions.create(model="human", messages=messages, tools=tools).choices[0].message
            if not said.tool_calls:
                return said.content
            messages += [said, {"role": "tool", "tool_call_id": said.tool_calls[0].id, "content": table}]


def responses(desk, table="06:42", rules=RULES):
    """It streams, and leaves its history with the server."""
    tools, news = [{"type": "function", "name": "look", "parameters": SCHEMA}], {"input": QUESTION}
    with openai_client(desk) as client:
        while True:
            with client.responses.stream(model="human", instructions=rules, tools=tools, **news) as events:
                response = events.get_final_response()
            if (call := response.output[-1]).type != "function_call":
                return response.output_text
            result = {"type": "function_call_output", "call_id": call.call_id, "output": table}
            news = {"previous_response_id": response.id, "input": [result]}


def messages(desk, table="06:42", rules=RULES):
    history, tools = [{"role": "user", "content": QUESTION}], [{"name": "look", "input_schema": SCHEMA}]
    with anthropic_client(desk) as client:
        while True:
            said = client.messages.create(model="human", max_tokens=99, system=rules, messages=history, tools=tools)
            if said.stop_reason != "tool_use":
                return said.content[0].text
            result = {"type": "tool_result", "tool_use_id": said.content[-1].id, "content": table}
            history += [{"role": "assistant", "content": said.content}, {"role": "user", "content": [result]}]


AGENTS = [chat, responses, messages]


def model(turn):
    if (last := turn.request.items[-1]).kind == "result":
        turn.reply(f"At {last.text} 🌊")
    else:
        turn.say("Let me ")
        turn.reply("look.", calls=[ToolCall("look", json.dumps({"at": "港"}, indent=1))])


def played(desk, *agents):
    with standing_in(desk, model):
        for agent in agents:
            agent(desk)
    return desk.history
