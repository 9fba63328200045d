"""Give a stuck reader the next step of a solution."""

from scalebook.checker.library import room_to_work
from scalebook.checker.syntax.document import Source
from scalebook.exercises import answers, paths
from scalebook.exercises.likeness import outline
from scalebook.exercises.marking import Exercise
from scalebook.exercises.marks import Status


def hints(exercise: Exercise, answer_text: str, solution_text: str) -> tuple[str, ...]:
    """The rule and then the line, of the step after the furthest that the answer has reached."""
    if exercise.sought:
        return _hints_at_values(exercise, answer_text, solution_text)
    with room_to_work():
        answer, solution = (exercise.attempt(Source(t, "")) for t in (answer_text, solution_text))
    steps = {link.position: link for link in solution.links if link.is_own}
    for goal in exercise.statements:
        if paths.path_to(goal, answer.links):
            continue
        ends = (goal[0], *(end for end, _ in paths.reached(goal[0], answer.links)))
        known = set(map(outline, ends))
        following = None
        for position, is_backwards in paths.path_to(goal, solution.links):
            if link := steps.get(position):
                if outline(link.left if is_backwards else link.right) in known:
                    following = None if link.left is not link.right else following
                else:
                    following = following or link.report
        if following:
            line = f"${following.left_tex} {following.relation_tex} {following.right_tex}$"
            cited = "".join(f" ({name})" for name in following.cites[:1])
            return following.reason + cited, line
    return ()


def _hints_at_values(exercise: Exercise, answer_text: str, solution_text: str) -> tuple[str, ...]:
    if exercise.mark(answer_text).status is Status.DONE:
        return ()
    letters = ", ".join(f"${tex}$" for tex in exercise.sought_tex)
    values = answers.read(Source(solution_text, ""), exercise).found.values()
    return f"solve the goal for {letters}", ", ".join(f"${value}$" for value in values)
