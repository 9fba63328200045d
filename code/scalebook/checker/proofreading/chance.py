"""Tell the kernel which letters are random, and what is known of them."""

from __future__ import annotations

from dataclasses import replace
from math import isqrt

from scalebook.checker.document.meaning import forms
from scalebook.checker.document.meaning.atoms import Inexpressible, letter
from scalebook.checker.document.meaning.forms import Form
from scalebook.checker.document.meaning.lowering import Lowering
from scalebook.checker.syntax import shapes
from scalebook.checker.syntax.tree import Hypothesis, Node

_LAWS = {
    **dict.fromkeys(("N", "Normal"), ("normal", 2)),
    **dict.fromkeys(("U", "Uniform", "Unif"), ("uniform", 2)),
    **dict.fromkeys(("Exp", "Exponential", "Expo"), ("exponential", 1)),
    **dict.fromkeys(("Gamma", "Gam"), ("gamma", 2)),
    **dict.fromkeys(("Beta", "Bet"), ("beta", 2)),
    **dict.fromkeys(("Bernoulli", "Bern", "Ber"), ("binomial", 1)),
    **dict.fromkeys(("Binomial", "Binom", "Bin", "B"), ("binomial", 2)),
    **dict.fromkeys(("Poisson", "Poiss", "Pois", "Poi", "Po"), ("poisson", 1)),
}
_KEEPING_DEGREE = ("plus", "negative", "sum", "transpose", "trace", "absolute")
_MOST = 8


def law_of(subject: Form, written: Form) -> Form | None:
    """Its arguments are the variable and then the parameters."""
    if written.kind == "function" and written.name == "exp":
        return Form("law", (subject, *written.args), "exponential")
    if written.kind != "call" or written.has("text", "relation") or written.args[0].args:
        return None
    head, *parameters = written.args
    name = head.name.partition("{")[2].rstrip("}") or head.name
    law, count = _LAWS.get(name, ("", 0))
    if len(parameters) != count or set(written.name) - set(", "):
        return None
    trials = [forms.ONE] if law == "binomial" and count == 1 else []
    return Form("law", (subject, *trials, *parameters), law)


def is_given_in_two_ways(law: Form) -> bool:
    """Books differ on rates and scales, and on whether N takes σ or σ²."""
    spread = law.args[-1]
    may_be_a_deviation = law.name == "normal" and spread != forms.ONE and not spread.has("power")
    return may_be_a_deviation or law.name in ("exponential", "gamma")


def has_an_odd_variance(law: Form) -> bool:
    """Exercises that give a variance choose a square, so the 15 of N(100, 15) may be σ."""
    spread = law.args[-1].name
    return law.name == "normal" and spread.isdigit() and isqrt(int(spread)) ** 2 != int(spread)


def hypotheses(fact: Form, text: str, lowering: Lowering) -> list[Hypothesis]:
    """Of a law, or of independence. None if the step does not average over its variables."""
    subjects = fact.args[:1] if fact.kind == "law" else fact.args
    known = {name.rstrip("_").strip("{}") for name in lowering.atoms.random}
    own = [
        x
        for x in subjects
        if x.name.strip("{}") in known or any(k.startswith(x.name + "_") for k in known)
    ]
    if not own:
        if lowering.stand_ins:
            raise Inexpressible
        return []
    variables = lowering.at_random(own, ())
    if any(
        x.name not in lowering.atoms.random or x.kind not in ("letter", "element")
        for x in variables
    ):
        raise Inexpressible
    if fact.kind == "law":
        return _law(fact, variables[0], text, lowering)
    if len(subjects) == 1 and variables[0].kind == "element":
        own_traits = (
            ["independent terms", "identical"] if fact.name == "iid" else ["independent terms"]
        )
        return [Hypothesis("trait", (variables[0],), text, trait) for trait in own_traits]
    if any(x.kind != "letter" for x in variables) or len(subjects) == 1:
        raise Inexpressible
    return [Hypothesis("trait", tuple(variables), text, "independent")] if variables[1:] else []


def _law(law: Form, variable: Node, text: str, lowering: Lowering) -> list[Hypothesis]:
    subject, *parameters = law.args
    is_fixed = all(
        p.letters.isdisjoint(subject.letters)
        and not any(x.name in lowering.notation.random for x in p.letters)
        for p in parameters
    )
    is_one_term = variable.kind == "element" and variable.args[0].kind != "letter"
    if is_one_term or not (is_fixed and all(map(lowering.sizes.is_number, law.args))):
        raise Inexpressible
    trees = [shapes.number(lowering.tree(each), lowering.atoms.names) for each in parameters]
    has_trials = law.name == "binomial" and trees[0].kind == "letter"
    whole = [Hypothesis("whole", (trees[0],), text)] if has_trials else []
    return [*whole, Hypothesis("law", (variable, *trees), text, law.name)]


def add_moments(lowering: Lowering, stated: list[Hypothesis]) -> list[str]:
    """Each expectation that is written is taken to exist. Returns that in words, if it is news."""
    random, names = lowering.atoms.random, lowering.atoms.names
    orders = dict.fromkeys(random, 0)
    named = {h.args[0].name for h in stated if h.kind == "law"}
    given = dict.fromkeys(random, 0)
    is_new = False
    for form, tree in lowering.statistics:
        is_given = any(h.kind == "=" and tree.tex in (side.tex for side in h.args) for h in stated)
        for argument in tree.args:
            own = {part.name for part, _ in argument.walk()} & random.keys()
            degree = _degree(argument, own) * (1 if form.kind == "expectation" else 2)
            if degree > _MOST and not own <= named:
                mean = shapes.alone(replace(tree, kind="expectation", args=(argument,)), names)[0]
                stated.append(Hypothesis("trait", (mean,), "", "finite"))
                is_new = True
            for name in own if degree <= _MOST else ():
                orders[name] = max(orders[name], degree)
                given[name] = max(given[name], degree if is_given else 0)
    for name, tree in random.items():
        variable = replace(tree, args=(letter("i"),)) if tree.kind == "element" else tree
        names.indices.add("i")
        if name not in named:
            order = (letter(str(orders[name])),) if orders[name] else ()
            stated.append(Hypothesis("moment" if order else "random", (variable, *order), ""))
            is_new |= orders[name] > given[name]
    return ["each expectation exists"] if is_new else []


def _degree(tree: Node, random: set[str]) -> int:
    """Of a polynomial in the random letters. Anything else counts as too high."""
    if tree.kind in ("letter", "element"):
        return int(tree.name in random)
    if tree.kind in ("expectation", "variance", "covariance", "probability"):
        return 0
    degrees = [_degree(arg, random) for arg in tree.args]
    if not any(degrees) or tree.kind in _KEEPING_DEGREE:
        return max(degrees, default=0)
    if tree.kind in ("times", "inner") or (tree.kind == "quotient" and not degrees[1]):
        return sum(degrees)
    if tree.kind == "power" and tree.args[1].name.isdigit():
        return int(tree.args[1].name) * (1 if tree.args[0].kind == "norm" else degrees[0])
    return _MOST + 1
