from tests.lessons.wordings.question import Question

CHANGES = """`lesson.changes()` printed:
1. The address and the shape of the JSON stay as they were. Larger weights now write the answer.
2. `messages=[...]` becomes `input=[...]`, and the path `/chat/completions` becomes `/responses`.
3. `base_url` goes from one cloud's address to another's. The code and the weights are the same.
4. The same open weights now run on your laptop instead of a hosted service, behind the same API.
5. The instructions move out of `messages` into a top-level `system` field. The same weights answer."""

QUESTIONS = {
    "hello": Question(exercise="hello", at=lambda turn: True, note="Your reply to the only turn."),
    "no_project": Question(
        exercise="no_project",
        at=lambda turn: True,
        before=('lesson.play("hello")',),
        note="Your reply to the only turn of the second play. You remember the request of 01_hello.hello.",
    ),
    "rename": Question(exercise="rename", variable="name", note="The string that is sent as `model`."),
    "changes": Question(
        exercise="changes",
        variable="answers",
        note=CHANGES,
    ),
}
