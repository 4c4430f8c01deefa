"""How often the distinguisher accepts planted and random instances, beside the proved bound."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import call
from typing import Any

import numpy as np

from certcheck.checker.checks import fraction_text
from certcheck.checker.claims import Outcome
from certcheck.csp.distinguisher import Overrun, Run, as_learner, run_distinguisher
from certcheck.csp.generating import Planter, random_tuples
from certcheck.csp.learners import BUILT_IN
from certcheck.csp.model.basics import require_at_most
from certcheck.csp.model.chances import bound_text
from certcheck.csp.model.instance import Instance, require_shape
from certcheck.csp.model.names import as_predicate
from certcheck.csp.model.reduction import MAX_SAMPLE_CELLS, Reduction, example_count, negation
from certcheck.csp.reducing import choose_route, fresh_groups
from certcheck.csp.scattering import MAX_DRAWS, Scattering, scatter
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import non_negative
from certcheck.results import Result
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike, whole_file

MAX_TRIALS = 100_000
MAX_RECORDED = 500_000_000


@dataclass(frozen=True, eq=False)
class Rate:
    runs: list[Run]

    @property
    def trials(self) -> int:
        return len(self.runs)

    @property
    def accepted(self) -> int:
        return sum(run.accepted for run in self.runs)

    @property
    def failures(self) -> int:
        return sum(run.failure is not None for run in self.runs)

    @property
    def rate(self) -> Fraction | None:
        return Fraction(self.accepted, self.trials) if self.runs else None

    def __repr__(self) -> str:
        return f"{self.accepted:,} of {self.trials:,}"

    def to_json(self) -> dict[str, Any]:
        counts = {"trials": self.trials, "accepted": self.accepted, "failures": self.failures}
        return {**counts, "rate": fraction_text(self.rate)}


@dataclass(frozen=True, eq=False, repr=False)
class Distinction(Result):
    planted: Rate
    random: Rate
    scattering: Scattering
    # The planted samples on which the planted witness errs on at most a fraction η.
    promised: int
    eta: Fraction
    # The paper's bound 2^(R − p), for the R bits of the drawn examples. 1 is vacuous.
    counting_bound: Fraction
    # Where negated constraints come from, for the routes that need them.
    shift: str | None
    group: int | None
    finished: bool = True
    interrupted: bool = False

    @property
    def bound(self) -> Fraction:
        """The proved bound on the chance of accepting a random instance."""
        return Fraction(self.scattering.bound or 0)

    @property
    def outcome(self) -> Outcome:
        return Outcome.PROVED if self.finished else Outcome.UNDECIDED

    def describe(self) -> str:
        return (
            f"Measured{'' if self.finished else ' until the stop'}: the distinguisher accepted {self.planted} planted "
            f"instances and {self.random} random ones. Proved: with {self.scattering.draws:,} draws, any learner "
            f"gets a random one accepted with probability {bound_text(self.bound)}."
        )

    def to_json(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).to_json() for name in ("planted", "random", "scattering")}
        rationals = {name: fraction_text(getattr(self, name)) for name in ("bound", "counting_bound", "eta")}
        others = {name: getattr(self, name) for name in ("promised", "shift", "group", "finished")}
        return {**parts, **rationals, **others}

    def save_runs(self, path: PathLike) -> None:
        with whole_file(path) as stream:
            for kind, rate in (("planted", self.planted), ("random", self.random)):
                stream.writelines(json.dumps({"instance": kind, **run.to_json()}).encode() + b"\n" for run in rate.runs)


def distinguish(
    name: Any,
    *,
    route: str,
    learner: Any,
    variables: int,
    constraints: int,
    draws: int,
    beta: Any = None,
    alpha: Any = None,
    eta: Any = None,
    epsilon: Any = None,
    planted: str = "satisfying",
    noise: Any = 0,
    shift: Any = None,
    group: int | None = None,
    oracle: bool = False,
    trials: int = 100,
    output: PathLike | None = None,
    time_limit: Any = None,
    jobs: int | None = 1,
    seed: int = 0,
) -> Distinction:
    """Run the distinguisher on planted and on random instances, sent through a reduction.

    Args:
        name: A predicate's name, like "MAJ_5" or "0xe8", or what `predicate_of` returns.
        route: dnf, intersection, automaton, subset-automaton, halfspace, ternary, parity or four-halfspaces.
        learner: "memorize", "least-squares", "elimination", a function, or its name as "module:function". It is called
            as learner(X, y), and returns a function of a matrix of points or an object with `predict`.
        variables: The number of variables.
        constraints: The number of constraints.
        draws: How many examples the learner may draw.
        beta: The largest fraction of mistakes that is accepted; by default 1/5, or α·η + ε.
        alpha: For an agnostic learner with error at most α·OPT + ε, its ratio α. It needs `eta`.
        eta: The error rate η of a good sample's best hypothesis, at most β; by default 0.
        epsilon: The agnostic learner's additive error ε.
        planted: The planted patterns, "satisfying" or "pairwise", as in `generate`.
        noise: The chance that a planted constraint is replaced by a uniform one.
        shift: Negate constraints by this shift, in hexadecimal; bit j negates coordinate j + 1.
        group: Negate constraints by fresh random groups of this size. With neither, a shift is used if there is one.
        oracle: Call learner(draw), where draw(count) gives the next examples as (X, y).
        trials: The number of planted instances, and of random ones.
        output: Save each run's draws and predictions here, as JSON lines.
        time_limit: Seconds, after which no further trial starts.
        jobs: How many runs of the learner go on at once, each in a thread; None for one a core.
        seed: Fixes every random choice.
    """
    effort, predicate, learn = Effort(time_limit, jobs, seed), as_predicate(name), as_learner(learner)
    if oracle and learn in BUILT_IN.values():
        raise InputError(f"oracle is given, but the learner {learner} takes (X, y); leave oracle out")
    if alpha is not None and eta is None and beta is None:
        raise InputError(f"alpha is {alpha}, but it only multiplies eta, which is not given; give eta too")
    variables = require_shape(predicate, variables, constraints)
    eta = non_negative(0 if eta is None else eta, "eta", at_most=1)
    chosen = choose_route(route, predicate, variables, constraints, shift=shift, group=group)
    examples, draws = example_count(chosen, constraints), require_whole(draws, "draws", 0, MAX_DRAWS)
    scattering = scatter(examples, beta=_threshold(beta, alpha, eta, epsilon), draws=draws)
    if eta > scattering.beta:
        raise InputError(
            f"eta is {eta}, but only β = {scattering.beta} is accepted, so the best hypothesis could be rejected; "
            "give a larger beta, or an alpha of 1 or more"
        )
    require_at_most(draws * chosen.dimension, MAX_SAMPLE_CELLS, "entries in the drawn examples", "use fewer draws")
    recorded = 2 * require_whole(trials, "trials", 1, MAX_TRIALS) * (examples + 8 * draws)
    require_at_most(recorded, MAX_RECORDED, "bytes to record the runs", "use fewer trials")
    planter, rng = Planter(predicate, planted, noise), np.random.default_rng(seed)
    excess_bits = draws * (chosen.dimension * chosen.bits_per_coordinate + 1) - scattering.p
    result = Distinction(Rate([]), Rate([]), scattering, 0, eta, Fraction(2) ** min(0, excess_bits), **negation(chosen))

    def prepared(instance: Instance) -> tuple[Callable[[], Run], Reduction]:
        """All random choices are made here, so that threads change none."""
        fresh = fresh_groups(instance, chosen, rng)
        reduction = Reduction(instance, route, chosen, rng.random(examples) < 0.5, fresh)
        terms: dict[str, Any] = {"beta": scattering.beta, "indices": rng.integers(examples, size=draws)}
        return lambda: run_distinguisher(learn, *reduction.examples, **terms, oracle=oracle), reduction

    def trial() -> Callable[[], tuple[Run, Run, bool]]:
        instance, assignment = planter.instance(variables, constraints, rng)
        on_planted, reduction = prepared(instance)
        on_random, _ = prepared(Instance(predicate, variables, random_tuples(predicate, variables, constraints, rng)))
        kept = int(chosen.mistakes(reduction.sources, reduction.coins, assignment).sum()) <= eta * examples
        return lambda: (on_planted(), on_random(), kept)

    threads = ThreadPoolExecutor(effort.workers)
    try:
        while result.random.trials < trials and not effort.spent:
            batch = [trial() for _ in range(min(effort.workers, trials - result.random.trials))]
            # In the caller's own thread, Ctrl-C reaches a running learner.
            for on_planted, on_random, kept in threads.map(call, batch) if effort.workers > 1 else map(call, batch):
                result = replace(result, promised=result.promised + kept)
                result.planted.runs.append(on_planted)
                result.random.runs.append(on_random)
    except KeyboardInterrupt:
        effort.interrupted = True
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    _require_a_hypothesis([*result.planted.runs, *result.random.runs])
    if output is not None:
        result.save_runs(output)
    return replace(result, finished=result.random.trials == trials, interrupted=effort.interrupted)


def _threshold(beta: Any, alpha: Any, eta: Fraction, epsilon: Any) -> Any:
    if alpha is None and epsilon is None:
        return Fraction(1, 5) if beta is None else beta
    if beta is not None:
        raise InputError("beta is given, and also alpha or epsilon, which set it to α·η + ε; give one or the other")
    threshold = non_negative(1 if alpha is None else alpha, "alpha") * eta + non_negative(epsilon or 0, "epsilon")
    if 2 * threshold >= 1:
        raise InputError(f"α·η + ε is {threshold}, but must be below 1/2; lower η by a larger arity or less noise")
    return threshold


def _require_a_hypothesis(runs: list[Run]) -> None:
    """A learner that always raises is a mistake in the call, and no measurement."""
    if runs and all(run.failure and not run.failure.startswith(Overrun.__name__) for run in runs):
        raise InputError(f"the learner failed in every run, with {runs[0].failure:.300}; correct it")
