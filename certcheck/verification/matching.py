"""Comparing a proved claim with what a referee states.

A term is one choice that the author made, such as the margin, and is named like the keyword that sets it. Each kind of
claim has a function `match_<kind>(comparison)`, which goes through its terms.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.problem.numbers import exact, non_negative
from certcheck.problem.sample import Sample
from certcheck.registry import MATCHERS

# Takes a value as the referee wrote it, and the term's name. Gives the form in which the checker writes the claim.
Parser = Callable[[Any, str], Any]


@dataclass(eq=False)
class Comparison:
    certificate: Certificate
    # As the checker derived it.
    claim: dict[str, Any]
    # The referee's terms, and the referee's options for `read`.
    given: dict[str, Any]
    reading: dict[str, Any]
    # The referee has stated the whole problem, so a term that is left out has its command's default.
    strict: bool
    # The referee's files that have been read with those options.
    files: dict[Any, Sample] = field(default_factory=dict)
    # The command that makes such a claim, like "opt".
    command: str = ""
    compared: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    # The claim's terms, as a referee would give them.
    claimed_terms: dict[str, Any] = field(default_factory=dict)
    # Those of them which say that the construction is the author's own.
    own_terms: dict[str, Any] = field(default_factory=dict)
    # The referee's samples, and whether any of them was read from a file.
    samples: list[Sample] = field(default_factory=list)
    has_read: bool = False

    def take(self, name: str) -> Any:
        """The referee's value, which the caller must compare. If there is none, the term counts as not compared."""
        (self.compared if name in self.given else self.not_compared).append(name)
        return self.given.get(name)

    def term(self, name: str, claimed: Any, parse: Parser, default: Any = None) -> None:
        """Compare one term. `default` is the command's, and None where the command has none or searches for it."""
        self.claimed_terms[name] = claimed
        if name in self.given:
            self.expect(name, claimed, parse(self.given[name], name))
        elif self.strict and default is not None:
            self.expect(name, claimed, default)
        else:
            self.not_compared.append(name)

    def own(self, name: str, claimed: str, usual: str) -> None:
        """A construction of the author's own. A referee who states anything at all means the usual one."""
        self.claimed_terms[name] = self.own_terms[name] = claimed
        if self.given:
            self.expect(name, claimed, self.given.get(name, usual))

    def consequence(self, name: str, parse: Parser) -> None:
        """A value of the claim that the author could not choose. It is compared only if the referee gives it."""
        if name in self.given:
            self.expect(name, self.claim[name], parse(self.given[name], name))

    def expect(self, name: str, claimed: Any, expected: Any) -> None:
        self.compared.append(name)
        if claimed != expected:
            self.differ(f"the claim's {name} is {_shown(claimed):.200}, not {_shown(expected):.200}")

    def differ(self, difference: str) -> None:
        self.differences.append(difference)

    def data(self, count: int) -> list[Any]:
        """The referee's files or objects, if there are as many as the claim is about. Otherwise none."""
        given = self.take("data") or []
        if given and len(given) != count:
            remedy = "once" if count == 1 else "twice, YES and then NO"
            self.differ(f"a claim of `{self.command}` needs --data {remedy}, and it was given {len(given)}")
            return []
        return given


def compare(
    certificate: Certificate,
    claim: dict[str, Any],
    given: dict[str, Any],
    reading: dict[str, Any],
    files: dict[Any, Sample] | None = None,
) -> Comparison:
    kind = claim["kind"]
    comparison = Comparison(certificate, claim, given, reading, "gamma" in given, files or {}, command=kind)
    getattr(import_module(MATCHERS[kind]), f"match_{kind}")(comparison)
    if "kind" in given:
        comparison.expect("kind", comparison.command, given["kind"])
    if "expect_opt" in given:
        _match_optimum(comparison, non_negative(comparison.take("expect_opt"), "expect_opt"))
    for name in given:
        if name not in comparison.compared:
            comparison.differ(f"a claim of `{comparison.command}` has no {name}")
    return comparison


def _match_optimum(comparison: Comparison, optimum: Any) -> None:
    claim = comparison.claim
    if not all(isinstance(claim.get(end), str) for end in ("lower", "upper")):
        comparison.differ(f"a claim of `{comparison.command}` is not about one OPT")
        return
    lower, upper = exact(claim["lower"], "lower"), exact(claim["upper"], "upper")
    if not lower == upper == optimum:
        proved = f"OPT = {lower}" if lower == upper else f"only {lower} ≤ OPT ≤ {upper}"
        comparison.differ(f"the certificate proves {proved}, not OPT = {optimum}")


def rational(value: Any, name: str) -> str:
    return str(non_negative(value, name))


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_entry, value))})"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _entry(value: Any) -> str:
    """A feature's bounds are shown as they are typed."""
    return ":".join(end or "" for end in value) if isinstance(value, list) else str(value)
