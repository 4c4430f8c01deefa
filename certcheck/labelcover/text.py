"""What the labelcover commands say beside a result's own statement."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from certcheck.checker.checks import ALL_W, OPTIMUM, SAMPLE, THIS_W, Check, Side, side_text
from certcheck.labelcover.checker.own import OwnReview
from certcheck.problem.wording import rounded
from certcheck.report.summary import aligned

if TYPE_CHECKING:
    from certcheck.labelcover.best_gaps import BestGap
    from certcheck.labelcover.checker.lemma import Lemma
    from certcheck.labelcover.checker.review import Review
    from certcheck.labelcover.checker.values import Values
    from certcheck.labelcover.lemmas import ConstantsResult

_SCOPES = {SAMPLE: "sample", ALL_W: "all w", THIS_W: "one w", OPTIMUM: "optimum"}
_LONGEST_NUMBER = 14


def table_lines(checks: Sequence[Check]) -> list[str]:
    table = [("check", "status", "about", "left and right side", "statement")]
    for check in checks:
        sides = f"{_short(check.left)} {check.relation} {_short(check.right)}" + " (false)" * (check.met is False)
        table.append((check.name, check.status, _SCOPES[check.scope], sides, check.statement))
    header, *texts = aligned(table)
    lines = ["", header]
    for check, text in zip(checks, texts, strict=True):
        lines += [text, *([f"  needs: {'; '.join(check.unmet)}"] if check.unmet else [])]
    return [*lines, ""]


def _short(side: Side) -> str:
    """Exact where that is short. --json is always exact."""
    if isinstance(side, tuple):
        return " to ".join(map(_short, dict.fromkeys(side)))
    return text if len(text := side_text(side)) <= _LONGEST_NUMBER else f"≈{rounded(Fraction(side))}"


def _equals(side: Side) -> str:
    return f"= {_short(side)}".replace("= ≈", "≈ ")


def value_lines(result: "Values") -> list[str]:
    sides = (("covers", result.val_bounds), ("weakly covers", result.wval_bounds))
    return [f"The labelling {list(value.labelling)} {verb} {value.lower} of the blocks." for verb, value in sides]


def lemma_lines(result: "Lemma") -> list[str]:
    if result.witness is None:
        return []
    entries = zip(result.question.gadget.case.instance.features, result.witness.weights, strict=True)
    return ["Witness: " + (", ".join(f"w[{name}] = {weight}" for name, weight in entries if weight) or "w = 0") + "."]


def trial_lines(result: "BestGap") -> list[str]:
    table = [[*result.setting, "gap", "failed checks" * any(trial.failed for trial in result.trials)]]
    for trial in result.trials:
        ends = dict.fromkeys([trial.ratio_lower, trial.ratio_upper])
        gap = " to ".join("infinite" if isinstance(end, float) else rounded(end) for end in ends)
        table.append([*map(str, trial.setting.values()), gap, ", ".join(trial.failed)])
    return ["", *aligned(table)]


def check_lines(result: "Review | OwnReview") -> list[str]:
    if isinstance(result, OwnReview):
        return table_lines(result.checks)[:-1]
    best = "an optimal vector" if result.opt_relaxed.status == "optimal" else "the best vector found"
    vector = "the model as given" if result.model else f"{best} at γ'"
    return [
        *table_lines(result.checks),
        "all w: proved for every w in the unit ball that gets the hard points right at γ' (hypothesis H).",
        f"one w: evaluated exactly on w*, the vector of the labelling {list(result.labelling)}, for completeness; "
        f"otherwise on {vector}, with error {_short(4 * result.err_vector / result.case.q)}·q/4.",
        f"That vector decodes to the labelling {list(result.decoded)}, "
        f"which weakly covers {result.instance.value(result.decoded, weak=True)} of the blocks.",
    ]


def constants_lines(result: "ConstantsResult") -> list[str]:
    tails = ", ".join(f"{m}: {_short(tail)}" for m, tail in result.tails.items())
    q = "" if result.q is None else f" {_equals(result.q)}"
    return [
        f"Pr[S_m ≥ C√m] at m = {tails}; at the critical m = {result.critical_m} it is {_short(result.critical_tail)}.",
        f"Δ = {result.Delta:,}, k₀ = {result.k0:,}, δ {_equals(result.delta)}, μ {_equals(result.mu)}.",
        f"For k {_equals(result.k)} and n {_equals(result.n)}: γ*² {_equals(result.gamma_squared)}, "
        f"ℓ {_equals(result.ell)}, q = 0.001/n^ℓ{q}, and ε* = 0.15q.",
        "Step 3 has 2^k points of mass 2^-k/4, so Observation 16 needs a q below about 2^-k too.",
    ]
