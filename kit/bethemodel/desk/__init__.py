"""The desk: what the learner sees, and what their actions do.

The browser sends a JSON message. `dispatch` turns it into a typed action from `actions`, `fragments` or `panels`, and
performs it on the desk's `state`. Most answers are HTML, which `views` renders, so the scripts in static/ stay small.
"""
