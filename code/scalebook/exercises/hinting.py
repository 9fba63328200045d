"""Give a stuck reader the next step of a solution."""

from scalebook.checker.library import room_to_work
from scalebook.checker.syntax.document import Source
from scalebook.exercises import paths
from scalebook.exercises.likeness import outline
from scalebook.exercises.marking import Exercise


def hints(exercise: Exercise, answer_text: str, solution_text: str) -> tuple[str, ...]:
    """The rule and then the line, of the step after the furthest that the answer has reached."""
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
