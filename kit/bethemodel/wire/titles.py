"""The name by which people know each wire."""

WIRE_TITLES = {"chat": "Chat Completions", "responses": "Responses", "messages": "Messages", "mcp": "MCP task"}
