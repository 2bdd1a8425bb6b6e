"""Asking the user before a command runs, and the rules that spare them the question."""
