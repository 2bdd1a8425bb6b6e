"""The desk: what the learner sees, and what their actions do."""
