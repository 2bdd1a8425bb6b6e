"""API formats. Each module translates between one wire's JSON and the core, and has the names of `base.Wire`."""
