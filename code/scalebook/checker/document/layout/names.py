"""Read fonts, and the runs of letters that spell one name."""

import re
from dataclasses import replace

from scalebook.checker.document.layout import wording
from scalebook.checker.document.layout.groups import Braces
from scalebook.checker.document.layout.symbols import FONTS, SCRIPTS, content, is_phrase, text_at
from scalebook.checker.syntax.errors import Unreadable
from scalebook.checker.syntax.tokens import ONES, Token

_PLAIN_FUNCTIONS = "exp ln log sin cos tan arctan arcsin arccos sinh cosh tanh max min lim".split()
_FUNCTIONS = {name: "\\" + name for name in (*_PLAIN_FUNCTIONS, "tr", "det", "diag")}
_FUNCTIONS |= {"var": r"\Var", "cov": r"\Cov", "pr": r"\Pr", "prob": r"\Pr", "trace": r"\tr"}
_NAMES = set(
    """MSE RMSE MAE RSS TSS ESS SSE SSR SST SSB SSW MSR AIC BIC MLE OLS ELBO IQR MAD SNR VIF AUC
    const""".split()
)
_APPLIED_NAMES = set(
    """SD SE sd se KL Corr corr Cor Bias bias softmax Softmax sigmoid logit ReLU relu softplus std
    Std mean median mode rank sign sgn erf vec Bin Binomial Bern Bernoulli Beta Gamma Poisson Pois
    Geom Unif Uniform Normal Exp argmax argmin Skew Kurt""".split()
)
_SUBSCRIPTS = {"ML", "MAP", "LS", "std", "adj", "init", "min", "mid", "lin", "diff", "hid"}
_SWITCHES = {r"\rm": r"\mathrm", r"\sf": r"\mathrm", r"\it": r"\mathit", r"\bf": r"\mathbf"}
_SWITCHES[r"\cal"] = r"\mathcal"
_BLACKBOARD = {r"\E": "E", r"\R": "R", r"\N": "N", r"\Z": "Z"}


def with_names(tokens: list[Token]) -> list[Token]:
    is_integral = any(token.text.endswith("int") for token in tokens)
    named = _Fonts(is_integral).applied(_with_bare_names(_without_switches(tokens)), None)
    return _with_transposes(named)


def _name(word: str) -> str:
    if word == "Exp":  # the distribution
        return r"\mathrm{Exp}"
    return _FUNCTIONS.get(word.lower() if word[1:].islower() else word, rf"\mathrm{{{word}}}")


def _spanning(text: str, tokens: list[Token], font: str = "") -> Token:
    return Token(text, tokens[0].start, tokens[-1].end, tokens[0].after_gap, font)


def _is_latin(token: Token) -> bool:
    return len(token.text) == 1 and token.is_letter and not token.font


def _run_end(tokens: list[Token], start: int) -> int:
    """Where the letters end that were typed with no space between them."""
    end = start + 1
    while end < len(tokens) and _is_latin(tokens[end]) and tokens[end].start == tokens[end - 1].end:
        end += 1
    return end


def _without_switches(tokens: list[Token]) -> list[Token]:
    r"""{\rm d} is \mathrm{d}."""
    kept = list(tokens)
    for position, token in enumerate(tokens):
        if token.text in _SWITCHES and text_at(tokens, position - 1) == "{":
            brace = tokens[position - 1]
            kept[position - 1 : position + 1] = [brace.reading(_SWITCHES[token.text]), brace]
    return kept


def _with_bare_names(tokens: list[Token]) -> list[Token]:
    arguments = Braces(tokens).arguments
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        is_run = _is_latin(tokens[position]) and position not in arguments
        end = _run_end(tokens, position) if is_run else position + 1
        run = tokens[position:end]
        if len(run) > 1:
            word = "".join(token.text for token in run)
            before = text_at(tokens, position - 2), text_at(tokens, position - 1)
            start = _name_start(word, before, text_at(tokens, end))
            if start is not None:
                run[start:] = [_spanning(_name(word[start:]), run[start:])]
        kept += run
        position = end
    return kept


def _name_start(word: str, before: tuple[str, str], following: str) -> int | None:
    """Where a name starts in a run of letters, as Var does in `nVar(X)`."""
    is_whole_group = before[1] == "{" and following == "}"
    is_applied = following in ("(", "[", r"\{")
    if is_whole_group and before[0] in FONTS:
        is_function = _name(word) in _FUNCTIONS.values() and before[0] != r"\mathcal"
        return 0 if is_function or (word in _NAMES and before[0] == r"\mathbf") else None
    if word in _NAMES or word in _PLAIN_FUNCTIONS:
        return 0
    if is_whole_group and before[0] == "_":
        is_pronounceable = re.search("[aeou]", word) and word not in "abcde opq rstuvw"
        return 0 if word in _SUBSCRIPTS or (len(word) > 2 and is_pronounceable) else None
    if is_applied and (word in _APPLIED_NAMES or word in ("Pr", "Tr", "tr")):
        return 0
    if is_applied or (before[1] != "{" and following in SCRIPTS):
        for start in range(max(len(word) - 6, 0), len(word) - 1):
            name = word[start:]
            is_function = name[1:].islower() and name.lower() in _FUNCTIONS
            if is_function and (len(name) > 2 or name == "ln") and start <= 2:
                return start
    return None


class _Fonts:
    def __init__(self, is_integral: bool) -> None:
        self._differential = re.compile("d[a-zA-Z]" if is_integral else "d[txyzu]")

    def applied(self, tokens: list[Token], font: str | None) -> list[Token]:
        braces = Braces(tokens)
        kept: list[Token] = []
        position = 0
        while position < len(tokens):
            token, end = tokens[position], position + 1
            if token.text in FONTS:
                argument = end
                while text_at(tokens, argument) in (*FONTS, r"\hat", r"\bar", r"\tilde"):
                    argument += 1
                    if argument > end + 3:
                        raise Unreadable(f"put braces after this {token.text}", token.start)
                inside = braces.inside(end) if argument == end else None
                end = braces.end(argument)
                read = self._group(token, tokens[position + 1 : end] if inside is None else inside)
                is_base = text_at(tokens, end) in SCRIPTS and read[0].font != "upright"
                if len(read) > 1 and (position in braces.arguments or is_base):
                    read = [token.reading("{"), *read, tokens[end - 1].reading("}")]
                if font == "bold":
                    read = [_in_font(part, font) for part in read]
            elif is_phrase(token):
                read = self._phrase(token, is_script=_is_script(tokens, position))
            elif font == "upright" and _is_latin(token):
                end = _run_end(tokens, position)
                read = self._word(tokens[position:end], font)
            elif token.text in _BLACKBOARD:
                read = [replace(token, text=_BLACKBOARD[token.text], font="blackboard")]
            else:
                is_plain = token.text in ("T", "1") and _is_script(tokens, position)
                read = [_in_font(token, font) if font and not is_plain else token]
            kept += read
            position = end
        return kept

    def _group(self, command: Token, inside: list[Token]) -> list[Token]:
        font = FONTS[command.text]
        letters = [token for token in inside if token.text not in ("{", "}")]
        if not letters or inside[0].text == "}":
            raise Unreadable(f"{command.text} is applied to nothing; remove it", command.start)
        word = "".join(token.text for token in letters)
        is_spelled = all(len(token.text) == 1 for token in letters)
        if font == "script":
            if not (word.isascii() and word.isalpha()):
                return self._script_letter(command, inside)
            read = [_spanning(rf"\mathcal{{{word}}}", letters, font)]
        elif font in ("upright", "") and is_spelled and _is_one_word(word):
            read = self._word([token for token in letters if token.text not in "-."], font)
        else:
            read = self.applied(inside, font)
        start = min(command.start, read[0].start)
        return [replace(read[0], start=start, after_gap=command.after_gap), *read[1:]]

    def _script_letter(self, command: Token, inside: list[Token]) -> list[Token]:
        if not (_is_latin(inside[0]) and text_at(inside, 1) in (*SCRIPTS, "(")):
            message = r"\mathcal is read only on letters; close its braces after the letter"
            raise Unreadable(message, command.start)
        return [*self._group(command, inside[:1]), *self.applied(inside[1:], None)]

    def _word(self, letters: list[Token], font: str) -> list[Token]:
        word = "".join(token.text for token in letters)
        if len(word) == 1 or self._differential.fullmatch(word):
            return [replace(letters[0], font=font), *letters[1:]]
        return [_spanning(_name(word), letters)]

    def _phrase(self, token: Token, is_script: bool) -> list[Token]:
        words = content(token)
        name = re.sub(r"[\W_]", "", words)
        if self._differential.fullmatch(words):
            return [
                replace(token, text="d", font="upright"),
                Token(words[1], token.start, token.end),
            ]
        if not (wording.is_name(words) or (is_script and name and len(words.split()) <= 3)):
            message = f'the words "{words}" stand inside a formula; name that part with a letter'
            raise Unreadable(rf"{message}, or put them at the end after \quad", token.start)
        return [replace(token, text=_name(name))]


def _is_one_word(spelled: str) -> bool:
    """A hyphen joins words, as in log-lik, and is a minus between letters."""
    parts = spelled.replace(".", "").split("-")
    are_words = len(parts) == 1 or (all(parts) and any(len(part) > 2 for part in parts))
    return are_words and parts[0][:1].isalpha() and "".join(parts).isalnum()


def _is_script(tokens: list[Token], position: int) -> bool:
    before = position - 1 - (text_at(tokens, position - 1) == "{")
    return text_at(tokens, before) in SCRIPTS


def _in_font(token: Token, font: str) -> Token:
    if token.text == "1" and font in ("bold", "blackboard"):
        return replace(token, text=ONES, font=font)
    if token.text == "V" and font == "blackboard":
        return replace(token, text=r"\Var")
    takes_it = token.is_letter or token.text == r"\Gamma" or (token.text, font) == ("0", "bold")
    return replace(token, font=font) if takes_it and token.font in ("", "upright") else token


def _with_transposes(tokens: list[Token]) -> list[Token]:
    kept = list(tokens)
    for position, token in enumerate(tokens):
        if token.text == "T" and token.font in ("upright", "bold"):
            before = position - 1
            while text_at(tokens, before) in ("{", "-"):
                before -= 1
            if text_at(tokens, before) == "^":
                kept[position] = replace(token, text=r"\top", font="")
    return kept
