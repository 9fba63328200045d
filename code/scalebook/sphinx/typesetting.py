"""Reports as standard docutils nodes, which every builder, theme and maths renderer can show."""

from collections.abc import Iterable, Mapping

from docutils import nodes

from scalebook.checker.report import DerivationReport, Report, StepReport, Verdict
from scalebook.checker.theorems import THEOREMS
from scalebook.display.safe_tex import safe_tex
from scalebook.display.wording import CODE_OR_MATHS, hypotheses, printable, source_lines
from scalebook.sphinx.folding import folded


def box(kind: str, title: str, *children: nodes.Node) -> nodes.container:
    heading = nodes.paragraph("", "", nodes.strong("", "", *prose(title)))
    return nodes.container("", heading, *children, classes=["scalebook-box", f"scalebook-{kind}"])


def prose(words: str) -> list[nodes.Node]:
    # The split gives plain text, code and maths in turn.
    kinds = (nodes.Text, _code, formula)
    pieces = CODE_OR_MATHS.split(printable(words))
    return [kinds[i % 3](piece) for i, piece in enumerate(pieces) if piece]


def sentence(words: str) -> nodes.paragraph:
    return nodes.paragraph("", "", *prose(words))


def formula(tex: str, style: str = "") -> nodes.Node:
    safe = safe_tex(tex)
    return _code(tex.removeprefix("{}")) if safe is None else nodes.math("", style + safe)


def listed(opening: str, formulas: Iterable[str]) -> list[nodes.Node]:
    """A sentence, or nothing if there is no formula."""
    parts = [node for tex in formulas for node in (nodes.Text(", "), formula(tex))]
    return [nodes.paragraph("", f"{opening} ", *parts[1:], nodes.Text("."))] if parts else []


def setting(givens_tex: Iterable[str], lets_tex: Iterable[str]) -> list[nodes.Node]:
    return listed("Given", hypotheses(givens_tex)) + listed("Let", lets_tex)


def steps(
    derivation: DerivationReport, report: Report, anchors: Mapping[str, str]
) -> list[nodes.Node]:
    """Each step with its verdict, and then what they rest on."""
    source = source_lines(report)
    shown: list[nodes.Node] = [
        nodes.container(
            "",
            nodes.paragraph("", "", *_claim(step, source), classes=["scalebook-claim"]),
            nodes.paragraph("", "", *_verdict(step, anchors), classes=["scalebook-verdict"]),
            classes=["scalebook-step", f"scalebook-{nodes.make_id(step.verdict)}"],
        )
        for step in derivation.steps
    ]
    return shown + _conditions(derivation)


def _code(words: str) -> nodes.Node:
    return nodes.literal("", printable(words))


def _claim(step: StepReport, source: Mapping[int, str]) -> list[nodes.Node]:
    if not step.relation_tex:
        return [_code(source.get(step.line, "").strip())]
    right = formula(f"{{}}{step.relation_tex} {step.right_tex}", r"\displaystyle ")
    if not step.opens_chain:
        return [right]
    return [formula(step.left_tex, r"\displaystyle "), nodes.Text(" "), right]


def _verdict(step: StepReport, anchors: Mapping[str, str]) -> list[nodes.Node]:
    words = (step.verdict is Verdict.PROVED and step.reason) or step.message
    parts = [nodes.strong("", step.verdict.value), *prose(f": {words}" if words else "")]
    for name in step.cites:
        if name in anchors:
            link = nodes.reference("", name, refid=anchors[name], internal=True)
            parts += [nodes.Text(" (see "), link, nodes.Text(")")]
        elif name not in words:
            parts.append(nodes.Text(f" (see {name})"))
    return parts


def _conditions(derivation: DerivationReport) -> list[nodes.Node]:
    groups = {
        "Shown to hold": [each for step in derivation.steps for each in step.conditions],
        "Taken as read": derivation.assumptions,
        "On trust": [THEOREMS[key].name for key in derivation.trusts],
    }
    items = [
        nodes.list_item("", sentence(f"{label}: {each}"))
        for label, group in groups.items()
        for each in dict.fromkeys(group)
    ]
    return [folded("Conditions", nodes.bullet_list("", *items, bullet="-"))] if items else []
