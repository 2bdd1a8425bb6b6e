"""Keeping long-running work honest, with no model involved: `watchdog` and `jobs`, `claims`, and `locks`.

Each module lists its public names in `__all__`. The other modules here are private.
"""
