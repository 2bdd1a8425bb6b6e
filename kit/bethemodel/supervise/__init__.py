"""Tools for work that runs unattended. None of them needs a model.

`watchdog` and `jobs` say whether a job is alive and making progress. `claims` checks what was written down. `locks`
lets processes take turns. Each of those lists its public names in `__all__`, and the other modules are internal.
"""
