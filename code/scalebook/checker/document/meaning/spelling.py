"""A form as LaTeX, with brackets that show the reach of every operation."""

from functools import lru_cache

from scalebook.checker.document.meaning.forms import NOTHING, STATISTICS, Form

_LOOSE = ("plus", "negative", "either", "relation")
_TIGHT = (
    "name", "number", "call", "text", "absolute", "norm", "inner", "binomial", "root", "matrix",
    "label", "infinity", "cases", "dots", "above",
)  # fmt: skip
_OPEN_ENDED = ("sum", "product", "largest", "smallest", "sum over", "product over", "limit")
_PATTERNS = {
    "infinity": r"\infty",
    "dots": r"\dots",
    "quotient": r"\frac{{{0}}}{{{1}}}",
    "absolute": r"\lvert {0} \rvert",
    "gamma": r"\Gamma({0})",
    "binomial": r"\binom{{{0}}}{{{1}}}",
    "trace": r"\operatorname{{tr}}({0})",
    "det": r"\det({0})",
    "diag": r"\operatorname{{diag}}({0})",
    "inner": r"\langle {0}, {1} \rangle",
    "above": "({0})",
    "change": r"\left[ {1} \right]_{{{0}={2}}}^{{{3}}}",
    "at": r"\left. {1} \right|_{{{0}={2}}}",
    "integral": r"\int_{{{2}}}^{{{3}}} {body}\,d{0}",
    "integral over": r"\int_{{{2}}} {body}\,d{0}",
    "sum": r"\sum_{{{0}={2}}}^{{{3}}} {body}",
    "product": r"\prod_{{{0}={2}}}^{{{3}}} {body}",
    "largest": r"\max_{{{2} \le {0} \le {3}}} {body}",
    "smallest": r"\min_{{{2} \le {0} \le {3}}} {body}",
    "sum over": r"\sum_{{{0} {2}}} {body}",
    "product over": r"\prod_{{{0} {2}}} {body}",
    "derivative": r"\frac{{\partial}}{{\partial {0}}} {body}",
}
_OF_STATISTICS = dict(
    zip(STATISTICS, ("E", r"\operatorname{Var}", r"\operatorname{Cov}"), strict=True)
)


@lru_cache(maxsize=20_000)
def tex(form: Form) -> str:
    parts, args = [tex(arg) for arg in form.args], form.args
    match form.kind:
        case "number" | "text" | "label":
            return form.name
        case "name":
            return _name(form)
        case "plus":
            first, *rest = (_within(arg, ("plus", "relation")) for arg in args)
            return first + "".join(f" - {t[1:]}" if t[0] == "-" else f" + {t}" for t in rest)
        case "negative" | "either":
            return (form.name + " " if form.name else "-") + _within(args[0], _LOOSE)
        case "times":
            return _product(args)
        case "power":
            return f"{_base(args[0])}^{{{parts[1]}}}"
        case "transpose":
            return rf"{_base(args[0])}^\top"
        case "factorial":
            return f"{_base(args[0])}!"
        case "entry":
            return f"({parts[0]})_{{{','.join(parts[1:])}}}"
        case "root":
            return rf"\sqrt{''.join(f'[{degree}]' for degree in parts[1:])}{{{parts[0]}}}"
        case "function":
            return rf"\{form.name}{''.join(f'_{{{base}}}' for base in parts[1:])}({parts[0]})"
        case "extreme":
            return rf"\{form.name}({', '.join(parts)})"
        case "norm":
            return rf"\lVert {parts[0]} \rVert" + (f"_{{{form.name}}}" if form.name else "")
        case "call":
            signs = [*form.name.split(), ""]
            inside = "".join(f"{p} {sign} " for p, sign in zip(parts[1:], signs, strict=False))
            return f"{parts[0]}({inside.strip().replace(' ,', ',').replace(' ;', ';')})"
        case "relation":
            pairs = zip(form.name.split(), parts[1:], strict=True)
            return parts[0] + "".join(f" {sign} {side}" for sign, side in pairs)
        case "expectation" | "variance" | "covariance":
            below = "" if args[-1] == NOTHING else f"_{{{parts[-1]}}}"
            return f"{_OF_STATISTICS[form.kind]}{below}[{', '.join(parts[:-1])}]"
        case "limit":
            side = {"1": "^+", "-1": "^-"}.get(form.name, "")
            return rf"\lim_{{{parts[0]} \to {parts[2]}{side}}} {_within(args[1], _LOOSE)}"
        case "matrix" | "cases":
            kind, rows = "pmatrix" if form.kind == "matrix" else "cases", r" \\ ".join(parts)
            return rf"\begin{{{kind}}} {rows} \end{{{kind}}}"
        case "law" | "trait" | "doubt":
            return rf"{form.name}({', '.join(parts)})"
        case "row":
            return " & ".join(parts)
    body = _within(args[1], _LOOSE) if args[1:] else ""
    return _PATTERNS[form.kind].format(*parts, body=body)


def _name(form: Form) -> str:
    below = [tex(arg) for arg in form.args if arg.kind != "above"]
    above = "".join(f"^{{{tex(arg)}}}" for arg in form.args if arg.kind == "above")
    script = ("" if all(len(part) == 1 for part in below) else ",").join(below)
    stem = f"{{{form.name}}}" if above and form.name.endswith(("'", "*}")) else form.name
    return stem + (f"_{{{script}}}" if below else "") + above


def _within(form: Form, exposed: tuple[str, ...]) -> str:
    return f"({tex(form)})" if form.kind in exposed else tex(form)


def _base(form: Form) -> str:
    is_raised = form.kind == "name" and (form.has("above") or form.name.endswith(("'", "*}")))
    return tex(form) if form.kind in _TIGHT and not is_raised else f"({tex(form)})"


def _product(factors: tuple[Form, ...]) -> str:
    open_ended = (*_LOOSE, *_OPEN_ENDED, "derivative", "times")
    parts = [_within(f, open_ended) for f in factors[:-1]] + [_within(factors[-1], _LOOSE)]
    needs_dot = (r" \cdot " if part[0] in "(0123456789" else " " for part in parts[1:])
    return parts[0] + "".join(dot + part for dot, part in zip(needs_dot, parts[1:], strict=True))
