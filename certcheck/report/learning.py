"""What `certcheck learn` says beside its verdict."""

from typing import TYPE_CHECKING

from certcheck.problem.counts import counted
from certcheck.problem.numbers import plain
from certcheck.problem.wording import percent
from certcheck.report.summary import certify_lines, formula

if TYPE_CHECKING:
    from certcheck.learners.learn import LearnResult


def learn_lines(result: "LearnResult") -> list[str]:
    lines = [f"The model (rounded): {formula(result.model, result.problem.sample)}", *certify_lines(result)]
    bound = "no mistake bound" if result.mistake_bound is None else f"mistake bound {result.mistake_bound:,}"
    lines.append(f"Learner: {result.online}, {bound}; iterates: {result.steps:,}; full runs: {result.restarts:,}.")
    if result.pure:
        lines += _success_lines(result)
    elif result.verdict == "fail":
        lines.append(
            "The learner was stopped short of the bound. Try a longer run, a larger ν or δ, or `certcheck opt`."
        )
    if result.caveats:
        lines.append(f"The paper's guarantee does not apply: {'; '.join(result.caveats)}.")
    if (needs := result.theorem2) is not None:
        lines.append(
            f"To succeed with probability {1 - needs.failure}, Proposition 5 asks for "
            f"{_runs(result.log10_restarts_needed)}. For a bound on the distribution with ε = {plain(needs.epsilon)}, "
            f"Theorem 2 asks for {needs.sample_size:,} points and {_runs(needs.log10_restarts)}."
        )
    return [*lines, "The verdict is about this sample only."]


def _success_lines(result: "LearnResult") -> list[str]:
    if result.success_rate is None:
        return ["No run had ended at the stop, so the model is not the learner's. Raise --time-limit."]
    variant = f"Lemma 6 {'with' if result.coin else 'without'} its coin, on {result.iterates} iterates"
    undecided = f" {result.undecided_runs:,} more are undecided." * bool(result.undecided_runs)
    rate = f"{result.successes:,} of {counted(result.restarts, 'run')} met the bound ({percent(result.success_rate)})"
    lines = [f"{variant}: {rate}.{undecided}"]
    if (logarithm := result.log10_success_bound) is not None:
        chance = "(δ/4)^(M + 1)" if result.coin else "(δ/(1 + δ))^M"
        lines.append(f"One run is guaranteed a chance of {chance}, about 10^{logarithm:.1f}.")
    return lines


def _runs(logarithm: float | None) -> str:
    return "δ above 0" if logarithm is None else f"about 10^{logarithm:.0f} runs"
