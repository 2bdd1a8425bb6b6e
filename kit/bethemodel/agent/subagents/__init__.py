"""Subagents: workers that an agent delegates to, each with a context of its own. Start at team.py."""
