"""Find the one sign, power or factor that would make a wrong line right."""

from scalebook.checker.proofreading.problems import Claim
from scalebook.checker.proofreading.proving import Search, Version


def found(claim: Claim, version: Version, search: Search) -> str:
    return ""
