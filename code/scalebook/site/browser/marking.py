"""What the checker page asks of Python about an exercise. This module runs in the browser."""

import json
from collections.abc import Callable

from scalebook.display.markup import prose
from scalebook.exercises import Exercise, hints
from scalebook.site.browser.reply import as_json, reply, step_by_step


def marked(
    answer: str, file: str, exercise_text: str, solution: str, post: Callable[[str], None]
) -> str:
    """The reply to an answer, with its `mark`, as JSON. With a solution, the mark has `hints`."""
    exercise, send = Exercise(exercise_text), as_json(post)
    mark = exercise.mark(answer, file, step_by_step(answer, send))
    send({"line": None})  # the time that hints take is no line's
    shown = {
        "status": mark.status,
        "html": prose(mark.reason),
        "hints": [prose(hint) for hint in hints(exercise, answer, solution)] if solution else None,
    }
    return json.dumps(reply(mark.report) | {"mark": shown})
