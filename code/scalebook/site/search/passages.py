"""Cuts a finished page into the passages that search offers as hits."""

import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from scalebook.site.search import formulas

# The class or else the tag that opens a passage, if the element has an id.
_KINDS = {
    "derivation": "Result",
    "exercise": "Exercise",
    "solution": "Solution",
    "glossary-entry": "Glossary",
    "figure": "Figure",
    "section": "Section",
}
_TITLES = {"h1", "h2", "h3", "h4", "h5", "h6", "figcaption", "derivation-title", "admonition-title"}
# Controls, and wording that every page or result repeats.
_LEFT_OUT = {
    *("script", "style", "form", "button", "summary", "noscript", "nav", "svg"),
    *("headerlink", "run-note", "display-mark", "step-number", "cell_output", "toctree-wrapper"),
    *("derivation-tools", "derivation-conditions", "derivation-usual"),
}
_BLOCKS = {"p", "li", "tr", "dt", "dd", "div", "blockquote"}
_NUMBER = re.compile(r"(?:(?:Result|Exercise|Fig\.) |M)?((?:I\.)?\d+(?:\.\d+)?[a-z]?)\.?(?: |$)")
_IMPORT = re.compile(r"^\s*(?:from \S+ )?import (?:\([^)]*\)|.*)", re.MULTILINE)


@dataclass
class Passage:
    kind: str
    anchor: str
    title: str = ""
    number: str = ""
    text: list[str] = field(default_factory=list)  # one string for each paragraph
    code: list[str] = field(default_factory=list)  # one for each line
    bold: list[str] = field(default_factory=list)  # the book sets a term in bold to define it
    terms: list[str] = field(default_factory=list)  # the glossary's names for what it defines
    inner: list[str] = field(default_factory=list)  # the other anchors in it
    link: str = ""  # where a glossary entry points


def passages_of(article: str) -> list[Passage]:
    """In the page's order. Each piece of text belongs to the innermost passage around it."""
    found: list[Passage] = []
    for section in BeautifulSoup(article, "html.parser").select("article > section[id]"):
        _read(section, Passage("Section", ""), found)
    return found


def _names(element: Tag) -> list[str]:
    return [*element.get_attribute_list("class"), element.name]


def _is_left_out(element: Tag) -> bool:
    return element.has_attr("hidden") or not _LEFT_OUT.isdisjoint(_names(element))


def _read(element: Tag, passage: Passage, found: list[Passage]) -> None:
    if _is_left_out(element):
        return
    names = _names(element)
    kind = next((_KINDS[name] for name in names if name in _KINDS), None)
    if kind and element.has_attr("id"):
        passage = Passage(kind, str(element["id"]))
        found.append(passage)
    elif element.has_attr("id"):
        passage.inner.append(str(element["id"]))
    if "glossary-entry" in names:
        _read_entry(element, passage)
    elif not passage.title and not _TITLES.isdisjoint(names):
        _read_title(_line(element), passage, found)
    elif element.name == "pre":
        lines = _IMPORT.sub("", element.get_text()).splitlines()
        passage.code += [line.strip() for line in lines if line.strip()]
    elif "derivation-steps" in names:
        _read_steps(element, passage)
    elif element.name in ("p", "tr", "dt") or "math" in names or _is_plain_block(element):
        passage.text += filter(None, [_line(element)])
        passage.inner += [str(each["id"]) for each in element.find_all(id=True)]
        passage.bold += map(_line, element.find_all("strong"))
    else:
        for child in element.find_all(recursive=False):
            _read(child, passage, found)


def _is_plain_block(element: Tag) -> bool:
    return element.name in _BLOCKS and element.find([*_BLOCKS, "pre", "figure"]) is None


def _read_title(title: str, passage: Passage, found: list[Passage]) -> None:
    passage.title = title
    if passage.kind == "Solution":
        exercise = next((each for each in reversed(found) if each.kind == "Exercise"), None)
        if exercise:
            passage.title, passage.number = f"Solution to {exercise.title}", exercise.number
    elif number := _NUMBER.match(title):
        passage.number = number[1]
        if passage.kind == "Section":
            passage.kind = "Mistake" if title.startswith("M") else "Chapter"


def _read_steps(steps: Tag, passage: Passage) -> None:
    """The lines first and their reasons after, so that an excerpt reads as a chain."""
    chain = ""
    for part in steps.select(".derivation-left, .derivation-opening, .derivation-right"):
        continues = "derivation-right" in _names(part) or not chain
        chain += (" " if continues else "; ") + _line(part)
    reasons = dict.fromkeys(map(_line, steps.select(".derivation-reason")))
    passage.text += [chain.strip(), f"Reasons: {'; '.join(filter(None, reasons))}."]


def _read_entry(entry: Tag, passage: Passage) -> None:
    """An entry reads `term, other term (中文、中文). Meaning.`"""
    passage.title, _, meaning = _line(entry).partition("). ")
    passage.title += ")" if meaning else ""
    passage.text = [meaning]
    passage.terms = [name for name in re.split(r", |、| \(|\)$", passage.title) if name]
    passage.link = next((str(link["href"]) for link in entry.select("a[href]")), "")


def _line(element: Tag) -> str:
    return " ".join(_words(element).split())


def _words(node: PageElement) -> str:
    if not isinstance(node, Tag):
        return str(node) if type(node) is NavigableString else ""
    if _is_left_out(node):
        return ""
    if "math" in _names(node):
        tex = re.search(r"\\[(\[](.*)\\[)\]]", node.get_text(), re.DOTALL)
        return formulas.as_text(tex[1] if tex else node.get_text())
    if node.name == "tr":
        return " · ".join(filter(None, map(_line, node.find_all(["td", "th"]))))
    return "".join(map(_words, node.children)) + (" " if node.name in (*_BLOCKS, "br") else "")
