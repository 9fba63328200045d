"""Writes what the checker page needs to set each of the book's exercises."""

import json
from html import escape
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag

from scalebook.display.markup import code, maths
from scalebook.exercises import Exercise
from scalebook.exercises.book import exercises


def write(chapters: Path, file: Path) -> None:
    """The wording comes from the finished pages, where its links and numbers are resolved."""
    questions = {}
    for chapter in sorted(chapters.glob("*.html")):
        html = chapter.read_text(encoding="utf-8")
        if "data-exercise=" in html:
            for link in BeautifulSoup(html, "html.parser").select("a[data-exercise]"):
                questions[link["data-exercise"]] = _question(link, chapter.name)
    file.write_text(json.dumps(questions, separators=(",", ":")), encoding="utf-8")


def _question(link: Tag, page: str) -> dict[str, str]:
    source = exercises()[str(link["data-exercise"])]
    (box,) = link.find_parents(id=source.anchor)
    (title,) = box.select(":scope > .admonition-title")
    (attempt,) = link.find_parents(class_="attempt")
    for within_page in box.select("a[href^='#']"):
        within_page["href"] = f"{page}{within_page['href']}"
    statement = "".join(map(str, reversed(attempt.find_previous_siblings())))
    heading = " ".join(title.get_text().split())
    return {
        "title": heading,
        "html": f"<h2>{escape(heading)}</h2>{statement}{_terms(Exercise(source.text))}",
        "back": f"{page}#{source.anchor}",
        "start": unquote(str(link["data-start"])),
        "text": source.text,
        "solution": source.solution,
    }


def _terms(exercise: Exercise) -> str:
    rows = {
        "Given": [maths(tex) for tex in exercise.givens_tex],
        "Let": [maths(tex) for tex in exercise.lets_tex],
        "Find": [maths(tex) for tex in exercise.sought_tex],
        "You may use": [code(name) for name in exercise.allowed or ()],
    }
    terms = "".join(
        f'<p class="checker-terms"><b>{label}</b> {", ".join(items)}</p>'
        for label, items in rows.items()
        if items
    )
    goals = "".join(maths(tex, display=True) for tex in exercise.goals_tex)
    summary = "<summary><b>Goal</b> (it may give the answer away)</summary>"
    return f'{terms}<details class="checker-terms">{summary}{goals}</details>'
