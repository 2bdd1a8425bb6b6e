"""The desk as an MCP server, to which an agent can delegate a task."""
