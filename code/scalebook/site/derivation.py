"""Derivations on the page, set in the author's own LaTeX."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from scalebook.checker.report import DerivationReport, StepReport, Verdict
from scalebook.checker.theorems import THEOREMS
from scalebook.derivations import Result, remembered, results
from scalebook.exercises.book import exercises
from scalebook.notebook import usual_symbols
from scalebook.notebook.results import (
    around_names,
    conditions_in_words,
    listed,
    reason_around_links,
    setting_in_words,
)
from scalebook.site.browser.link import address as _checker_address
from scalebook.site.browser.link import exercise_attributes
from scalebook.site.chains import FOLDER, chain_anchor, chain_of
from scalebook.site.markup import bullets, formula, link, prose, wrap

# A left side of more symbols than this gets a line of its own.
_SHORT_SIDE = 9


class Derivation(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        (name,) = self.arguments
        if name not in results():
            raise self.error(f"the book has no derivation called {name!r}")
        result = results()[name]
        report = result.report
        box = wrap(
            html=f'<div class="derivation" id="{result.anchor}">…</div>\n',
            latex=f"\n\\begin{{derivation}}{{{self.env.docname}:{result.anchor}}}\n"
            "…\\end{derivation}\n",
        )
        box["names"].append(result.anchor)
        self.state.document.note_explicit_target(box)
        box += _heading(result)
        usual = usual_symbols.folded(name, report.lets_tex)
        box += _setting(report, usual)
        box += [_usual(usual)] if usual else []
        box += _steps(report)
        box += _conditions(result)
        box += wrap(
            *self._chain_link(result),
            html=f'<p class="derivation-tools"><a href="{_checker_address(report.source)}">'
            f'Open in the checker</a> … <a class="copy-link" href="#{result.anchor}">'
            "Copy link</a></p>",
            latex="{\\footnotesize …\\par}",
        )
        return [box]

    def _chain_link(self, result: Result) -> list[nodes.Node]:
        page = PurePosixPath(self.env.docname).with_name(FOLDER) / result.page
        is_listed = str(page) in self.env.found_docs
        return [link(chain_anchor(result), "What it rests on")] if is_listed else []


class Attempt(SphinxDirective):
    """The text that an exercise starts from, typeset without the verdicts that would solve it."""

    has_content = True
    optional_arguments = 1  # the exercise, as PAGE#ANCHOR

    def run(self) -> list[nodes.Node]:
        text = "\n".join(self.content) + "\n"
        checked = remembered(text)
        if checked.verdict is Verdict.UNREADABLE:
            raise self.error(f"the checker cannot read the text of this attempt: {text}")
        box = wrap(
            wrap(
                nodes.Text("To work on. These lines may be unfinished or wrong."),
                html='<span class="display-mark">…</span>',
                latex="\\attemptmark{…}\n",
            ),
            html='<div class="derivation attempt">…</div>\n',
            latex="\n\\begin{attempt}\n…\\end{attempt}\n",
        )
        for report in checked.derivations:
            box += _setting(report)
            box += _steps(report, with_reasons="% by:" in report.source)
        for advice in re.findall(r"(?m)^\s*% *(?!\w+:)(\S.*)", text):
            box += nodes.paragraph("", "", *prose(advice))
        box += wrap(
            html=f'<p class="derivation-tools"><a {self._link_attributes(text)}>'
            "Try it in the checker</a></p>",
            latex=None,
        )
        return [box]

    def _link_attributes(self, text: str) -> str:
        if self.arguments and self.arguments[0] in exercises():
            return exercise_attributes(self.arguments[0], text)
        return f'href="{_checker_address(text)}"'


def _setting(report: DerivationReport, folded: Sequence[str] = ()) -> list[nodes.Node]:
    return [_sentence(words) for words in setting_in_words(report, folded)]


def _sentence(words: str) -> nodes.Node:
    html, latex = '<p class="derivation-setting">…</p>', "\\derivationsetting{…}\n"
    return wrap(*prose(words), html=html, latex=latex)


def _usual(lets: Sequence[str]) -> nodes.Node:
    """Paper cannot be unfolded, so the PDF has the definitions themselves."""
    return wrap(
        wrap(*prose(usual_symbols.in_words(lets)), html="<summary>…</summary>", latex=None),
        _sentence(listed("Let", lets)),
        html='<details class="derivation-usual">…</details>',
    )


def _result_link(name: str) -> nodes.Node:
    result = results()[name]
    return link(result.anchor, f"Result\N{NO-BREAK SPACE}{result.number}")


def _heading(result: Result) -> nodes.Node:
    return wrap(
        nodes.strong("", f"Result {result.number}."),
        *prose(f" {result.report.title or result.name}"),
        html='<p class="derivation-title">…</p>',
        latex="\\derivationtitle{…}\n",
    )


def _steps(report: DerivationReport, *, with_reasons: bool = True) -> nodes.Node:
    steps = wrap(html='<div class="derivation-steps">…</div>')
    for step in report.steps:
        if step.opens_chain and _is_short(step.left_tex):
            steps += wrap(_side(step.left_tex), html=None, latex="\\derivationmeasure{…}\n")
    for number, step in enumerate(report.steps, start=1):
        if step.opens_chain:
            kind = "left" if _is_short(step.left_tex) else "opening"
            steps += wrap(
                _side(step.left_tex),
                html=f'<div class="derivation-{kind}">…</div>',
                latex=f"\\derivation{kind}{{…}}\n",
            )
        steps += wrap(
            wrap(
                _side(f"{{}}{step.relation_tex} {step.right_tex}"),
                html='<div class="derivation-right">…</div>',
                latex="{…}",
            ),
            wrap(
                *(_reason(step) if with_reasons else ()),
                html=f'<div class="derivation-reason"><span class="step-number">{number}</span>'
                "<span>…</span></div>",
                latex=f"{{{number}}}{{…}}",
            ),
            html='<div class="derivation-step">…</div>\n',
            latex="\\derivationstep…\n",
        )
    return steps


def _side(tex: str) -> nodes.Node:
    return formula(rf"\displaystyle {tex}")


def _is_short(tex: str) -> bool:
    bare = re.sub(r"\\(left|right|[bB]igg?|bar|hat|[dt]?frac|operatorname)\b|\\[,;!]", "", tex)
    return len(re.findall(r"\\[a-zA-Z]+|[^\s{}^_]", bare)) <= _SHORT_SIDE


def _reason(step: StepReport) -> list[nodes.Node]:
    before, after = reason_around_links(step)
    links = [node for name in step.cites for node in (nodes.Text(", "), _result_link(name))]
    return [*prose(before), *links[1:], *prose(after)]


def _condition(sentence: str) -> list[nodes.Node]:
    pieces = enumerate(around_names(sentence))
    return [
        node for n, piece in pieces for node in ([_result_link(piece)] if n % 2 else prose(piece))
    ]


def _conditions(result: Result) -> nodes.Node:
    report = result.report
    items = [_condition(sentence) for sentence in conditions_in_words(report)]
    if theorems := chain_of(result).theorems:
        items.append(prose(f"On trust: {'; '.join(THEOREMS[key].name for key in theorems)}."))
    count = len(report.steps)
    proved = {1: "The step is", 2: "Both steps are"}.get(count, f"All {count} steps are")
    return wrap(
        bullets(items),
        html=f'<details class="derivation-conditions"><summary>{proved} proved. '
        "Conditions</summary>…</details>",
        latex=f"\\begin{{derivationconditions}}{{{proved} proved.}}…\\end{{derivationconditions}}",
    )


def register(app: Sphinx) -> None:
    app.add_directive("derivation", Derivation)
    app.add_directive("attempt", Attempt)
