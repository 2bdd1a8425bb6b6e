"""Tokens and what they cost: estimates made offline with the o200k_base vocabulary, a prompt cache, and prices."""
