"""The largest proved gap over a grid of parameters."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import fraction_text
from certcheck.checker.claims import Outcome
from certcheck.labelcover.gadgets import GadgetLike, Parameters, exact_parameters, own_families
from certcheck.labelcover.gaps import PairResult, matched, prove_gap, proved_values
from certcheck.labelcover.model.case import PARAMETERS, Case
from certcheck.labelcover.reading import CaseLike, case_reader
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number, exact
from certcheck.results import Result
from certcheck.runtime.effort import Effort, Progress
from certcheck.runtime.pacing import portion

MAX_SETTINGS = 10_000
# With a time limit, a setting may take this fraction of what is left, even if more settings are to come.
_LEAST_PORTION = 1 / 8


class Trial(NamedTuple):
    """One setting. A ratio is math.inf if only the YES optimum is, or may be, 0."""

    setting: dict[str, Fraction]
    ratio_lower: Fraction | float
    ratio_upper: Fraction | float
    # The names of the checks that failed. Such a setting is never the best, unless all are like it.
    failed: list[str]

    @classmethod
    def of(cls, setting: dict[str, Fraction], gap: PairResult) -> "Trial":
        lower, upper = (
            (math.inf if no else Fraction(0)) if ratio is None else ratio
            for ratio, no in ((gap.ratio_lower, gap.no.lower), (gap.ratio_upper, gap.no.upper))
        )
        return cls(setting, lower, upper, [check.name for check in gap.checks if check.status == "fails"])

    @property
    def rank(self) -> tuple[bool, Fraction | float]:
        return not self.failed, self.ratio_lower

    def to_json(self) -> dict[str, Any]:
        ends = {"ratio_lower": self.ratio_lower, "ratio_upper": self.ratio_upper}
        ratios = {name: "inf" if isinstance(end, float) else fraction_text(end) for name, end in ends.items()}
        return {"setting": {name: str(value) for name, value in self.setting.items()}, **ratios, "failed": self.failed}


@dataclass(frozen=True, eq=False, repr=False)
class BestGap(Result):
    best: PairResult
    _winner: Trial
    # The settings that were tried, of the `settings` that the grid has.
    trials: list[Trial]
    settings: int

    @property
    def setting(self) -> dict[str, Fraction]:
        return self._winner.setting

    @property
    def exhaustive(self) -> bool:
        """Whether every other setting of the grid is proved to be no better, or fails a check."""
        winner = self._winner
        rivals = [trial for trial in self.trials if trial is not winner and not trial.failed]
        return len(self.trials) == self.settings and all(each.ratio_upper <= winner.ratio_lower for each in rivals)

    @property
    def certificate(self) -> Certificate:
        """Of the best setting's gap. It says nothing about the other settings."""
        return self.best.certificate

    @property
    def outcome(self) -> Outcome:
        return self.best.outcome if self.exhaustive or self.best.outcome is Outcome.FAILED else Outcome.UNDECIDED

    def to_json(self) -> dict[str, Any]:
        return {
            "setting": self._winner.to_json()["setting"],
            "exhaustive": self.exhaustive,
            "settings": self.settings,
            "best": self.best.to_json(),
            "trials": [trial.to_json() for trial in self.trials],
        }

    def describe(self) -> str:
        where, failed = setting_text(self.setting), sum(bool(trial.failed) for trial in self.trials)
        if self.exhaustive:
            first = f"Of the {self.settings:,} settings listed, the largest gap is at {where}."
        else:
            tried = f"{len(self.trials):,} of {self.settings:,} settings were tried"
            first = f"The largest gap proved so far is at {where}. {tried}, and a larger gap is not ruled out."
        return first + f" A check FAILED at {failed:,} of them." * bool(failed) + f"\n{self.best.describe()}"


def setting_text(setting: Mapping[str, Fraction]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in setting.items())


def best_gap(
    yes: CaseLike,
    no: CaseLike,
    *,
    over: Mapping[str, Iterable[Number]] | None = None,
    gadget: GadgetLike = None,
    parameters: Parameters = None,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> BestGap:
    """Prove the gap at every combination of some parameters' values, and return the largest.

    Args:
        yes, no: The two cases, as in `gap`.
        over: A list of values for each of gamma, delta, ell, q or your gadget's parameters that is to vary;
            by default every gamma = i/2k that keeps Figure 1 in the unit ball, from the largest.
        gadget, parameters, gamma, delta, ell, q: As in `gap`, for what does not vary.
        time_limit: Seconds for all settings, after which the result has the best so far.
        jobs, seed, progress: As in `gap`.
    """
    effort, fixed = Effort(time_limit, jobs, seed, progress), exact_parameters(parameters)
    overrides = {"gamma": gamma, "delta": delta, "ell": ell, "q": q}
    readers = case_reader(yes), case_reader(no)
    if over is None:
        case = readers[0](**overrides)
        over = {"gamma": [Fraction(step, 2 * case.instance.k) for step in range(case.instance.k - case.ell, 0, -1)]}
    settings = _settings(over, [*fixed, *(name for name, value in overrides.items() if value is not None)])

    def cases_at(setting: dict[str, Fraction]) -> list[Case]:
        terms = overrides | {name: setting[name] for name in PARAMETERS if name in setting}
        return matched([read(**terms) for read in readers])

    def own_at(setting: dict[str, Fraction]) -> dict[str, Fraction]:
        return fixed | {name: value for name, value in setting.items() if name not in PARAMETERS}

    def attempt(at: int) -> tuple[Trial, PairResult]:
        with portion(effort, effort.seconds_left * max(1 / (len(settings) - at), _LEAST_PORTION)) as part:
            gap = prove_gap(cases_at(settings[at]), values, gadget, own_at(settings[at]), part)
        return Trial.of(settings[at], gap), gap

    # A value that is out of range shows at an end of its axis, and should not come to light after hours of work.
    for name, end in product(over, (min, max)):
        setting = end(settings, key=itemgetter(name))
        own_families(cases_at(setting)[0], gadget, own_at(setting))
    values = proved_values(cases_at(settings[0]), effort)
    winner, best = attempt(0)
    trials = [winner]
    with suppress(KeyboardInterrupt):
        while len(trials) < len(settings) and not effort.spent:
            trial, gap = attempt(len(trials))
            if trial.rank > winner.rank:
                winner, best = trial, gap
            trials.append(trial)
    return BestGap(best, winner, trials, len(settings))


def _settings(over: Any, fixed: Sequence[str]) -> list[dict[str, Fraction]]:
    if not isinstance(over, Mapping) or not over:
        raise InputError(f'over is {over!r:.60}; give a dict of lists, like {{"gamma": ["1/4", "1/3"]}}')
    axes = {}
    for name, values in over.items():
        if name in fixed:
            raise InputError(f"{name} is both fixed and varied; leave out one, or name what is to vary with over")
        listed = values if isinstance(values, Iterable) and not isinstance(values, str) else []
        axes[name] = list(dict.fromkeys(exact(value, name) for value in listed))
        if not axes[name]:
            raise InputError(f"over has {values!r:.60} for {name}; give a list of one or more numbers")
    if (count := math.prod(map(len, axes.values()))) > MAX_SETTINGS:
        raise InputError(f"over has {count:,} combinations, and the limit is {MAX_SETTINGS:,}; give fewer values")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
