"""The one thing that the kit's agent and the room must agree on about the text protocol."""

# The agent's instructions show this JSON as the shape of a reply. It is the same in every language.
STEP_EXAMPLE = '{"thought": "why", "tool": "name", "parameters": {...}}'
