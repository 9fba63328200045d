"""Set an exercise with a goal, and mark answers to it."""

from scalebook.exercises.hinting import hints
from scalebook.exercises.marking import Exercise
from scalebook.exercises.marks import Mark, Status
from scalebook.exercises.question import BadExercise

__all__ = ["BadExercise", "Exercise", "Mark", "Status", "hints"]
