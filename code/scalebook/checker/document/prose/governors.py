"""The words that decide what becomes of the formulas after them."""

from scalebook.checker.document.prose.words import Phrase, phrases

_WE = r"(?:(?:we|i|let us|let's|one) (?:(?:can|may|will|now|also|first|further|finally) ){0,2})"
_SHOW = r"(?:show|prove|verify|establish|demonstrate)"

# The first kind that matches wins.
_GOVERNORS = {
    "nothing": r"with respect to|as well as|so far|even if|as if"
    r"|(?:for|as an) (?:example|instance)|(?:the|a|this|data|training|test|empty) set"
    r"|(?:can|may) be (?:shown|proved|verified) that|by definition",
    "iff": r"if and only if|only if|iff|(?:with )?equality (?:holds )?(?:if|when)",
    "deny": r"(?:not (?:\w+ )?(?:true|the case|follow|imply|mean|say|claim)|false) that|whether"
    r"|(?:cannot|can't|not|don't|doesn't|never) (?:\w+ )?(?:have|conclude|write|assume|say|imply)"
    r"|need not|instead of|rather than|not(?= [RD] )|tempt(?:ing|ed) to|might (?:think|expect)"
    r"|disprove|unless",
    "goal": rf"{_WE}?(?:(?:want|need|wish|have|remains|suffices|enough|is|aim|like) )?to {_SHOW}"
    rf"|{_WE}?{_SHOW}|(?:we|i) claim|(?:check|deduce|argue) that(?<=^check that)|wts"
    r"|(?:deduce|derive|conclude)(?:(?<=^deduce)|(?<=^derive)|(?<=^conclude))",
    "zero": rf"{_WE}?(?:set|setting|equate|equating|put|putting|let)(?: [^ RD,.]+){{0,10}}?"
    r" (?:to|equal|equals|is) (?:zero|0|N)",
    "solved": r"(?:solving|solve)(?: (?:this|it|these))? for|solving(?! [RD] )",
    "equation": rf"{_WE}?(?:solve|solving|require)|(?:find|determine)(?<!we find)(?! that)"
    r"(?<!which determine)"
    r"|(?<!square )roots? of|solutions? (?:of|to)(?= [RD] )"
    r"|the (?:\w+ ){0,2}(?:equations?|conditions?|constraints?)(?: is| are)?(?= (?:: )?[RD] )"
    r"|subject to|there (?:exists?|is an?|is some)",
    "substitute": rf"{_WE}?(?:substitut(?:e|ing|ion)|plug(?:ging)?"
    r"|chang(?:e|ing) (?:of )?variables?)",
    "let": rf"{_WE}?(?:let(?! us)|suppose|assume|define|denote|consider|fix|introduce"
    r"|(?:minimi|maximi)[sz]e|(?:put|set|take|choose|pick)(?= (?:: )?[RD] ))"
    r"|write(?<=^write)|induct(?:ive|ion) hypothesis(?= :| is)|we are given",
    "letting": r"letting|assuming|supposing|defining|denoting|given(?<=^given)|given that"
    r"|(?:setting|putting|taking|writing|choosing)(?= [RD] )",
    "defined": r"defined (?:as|by|to be)",
    "where": r"where|in which(?! case)|here(?<=^here)",
    "with": r"with",
    "if": r"if|when|whenever|provided|as long as|in case",
    "for": r"for(?= (?:all|any|each|every|some) )|(?:for|at)(?= (?:[a-z]+ ){0,3}R )"
    r"|as(?= R [,.] )|for(?= (?:positive|negative|real|nonzero|fixed|non \w+) S )"
    r"|under(?= the (?:null|assumption|condition))|case(?: \w+)?(?: [:.(])?(?= R )",
    "since": r"since|because|using|applying|recalling|noting|recogni[sz]ing|due to|by(?<=^by)",
    "recall": r"recall|remember|(?:we|i) know|known that|(?:states?|says|tells us) that"
    r"|we (?:have )?used?",
    "given by": r"given by",
    "such that": r"such that",
    "then": r"then|so|thus|hence|therefore|consequently|whence|it follows|in which case"
    r"|gives?|giving|yields?|yielding|impl(?:y|ies|ying)|leads to|leading to|results in"
    r"|becomes?|(?:simplifies|reduces) to|(?:which|this|that) (?:means|shows|proves)"
    rf"|{_WE}(?:get|obtain|find|conclude|deduce|arrive at|see)|to (?:get|obtain)",
    "have": rf"{_WE}(?:have|has|write|compute)|it holds|(?:note|notice|observe) that|similarly",
    "break": r";|but|however|we|it is|which(?<=, which)",
}
_PATTERNS = {kind: phrases(pattern) for kind, pattern in _GOVERNORS.items()}
_ANY = phrases("|".join(_GOVERNORS.values()))

MISTAKE = phrases(
    r"(?:common|typical|frequent|classic|the|my|a) (?:mistake|misconception|fallacy|pitfall)"
    r"|(?:common|typical|frequent|classic) error|incorrect(?:ly)?"
    r"|wrongly|mistakenly|erroneous(?:ly)?"
    r"|[RD] (?:, )?(?:which )?(?:is (?:wrong|false|not (?:\w+ )?(?:true|correct|valid))|fails"
    r"|(?:does|need|may) not (?:\w+ )?hold)|wrong (?::|to)|true or false|prove or disprove"
)
CONTRADICTION = phrases(
    r"(?:for|by|towards?|seeking) (?:the sake of |way of )?(?:a )?contradiction|suppose not"
    r"|(?:suppose|assume) (?:, )?(?:(?:to|on) )?the (?:contrary|opposite)"
    r"|(?:suppose|assume) otherwise"
)


def governor_at(phrase: Phrase, index: int) -> tuple[str, int]:
    """Its kind and the index after it. The kind is empty where none starts."""
    if phrase.match(_ANY, index):
        for kind, pattern in _PATTERNS.items():
            end = phrase.after(pattern, index)
            if end > index:
                return kind, end
    return "", index + 1
