"""What the checker page asks of Python about an exercise. This module runs in the browser."""

import json

from scalebook.display.markup import prose
from scalebook.exercises import Exercise, hints
from scalebook.site.browser.reply import reply


def marked(answer: str, file: str, exercise_text: str, solution: str) -> str:
    """The reply to an answer, with its `mark`, as JSON. With a solution, the mark has `hints`."""
    exercise = Exercise(exercise_text)
    mark = exercise.mark(answer, file)
    shown = {
        "status": mark.status,
        "html": prose(mark.reason),
        "hints": [prose(hint) for hint in hints(exercise, answer, solution)] if solution else None,
    }
    return json.dumps(reply(mark.report) | {"mark": shown})
