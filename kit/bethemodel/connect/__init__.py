"""Connecting clients to a desk: finding the desk, the settings that point at it, and starting a real agent."""
