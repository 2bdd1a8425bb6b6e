"""Approval rules, which let a command run without asking the user. `User.approve` applies them."""
