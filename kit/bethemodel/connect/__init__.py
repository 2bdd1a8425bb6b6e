"""Putting a real agent in front of the desk."""
