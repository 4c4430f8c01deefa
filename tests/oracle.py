"""OPT straight from its definition, by Z3. It shares no code with certcheck."""

from fractions import Fraction

import z3


def real(value):
    return z3.RealVal(str(Fraction(value)))


def oracle_opt(X, y, *, gamma, norm="inf", intercept=False, sample_weight=None, budget=None):
    """Takes the arguments of `certcheck.opt` for p = 1, 2 or inf, as integers, fractions or numeric strings."""
    weights = [Fraction(weight) for weight in sample_weight or [1] * len(y)]
    w = [z3.Real(f"w{feature}") for feature in range(len(X[0]))]
    b = z3.Real("b") if intercept else real(0)
    reach = [real(share) * weight for share, weight in zip(budget or [1] * len(w), w, strict=True)]
    solver = z3.SolverFor("QF_NRA" if str(norm) == "2" else "QF_LRA")
    solver.add(_in_dual_ball(reach, str(norm)))
    scores = [z3.Sum([real(value) * weight for value, weight in zip(x, w, strict=True)]) + b for x in X]
    right = [s >= real(gamma) if label > 0 else s < -real(gamma) for s, label in zip(scores, y, strict=True)]
    return least_error(solver, right, weights)


def least_error(solver, right, weights):
    best = sum(weights)
    # To beat a hypothesis, another must get right some point that the first gets wrong.
    while (answer := solver.check()) == z3.sat:
        model = solver.model()
        missed = [at for at, holds in enumerate(right) if not z3.is_true(model.eval(holds, model_completion=True))]
        best = min(best, sum(weights[at] for at in missed))
        solver.add(z3.Or([right[at] for at in missed]))
    assert answer == z3.unsat, solver.reason_unknown()
    return Fraction(best)


def _in_dual_ball(vector, norm):
    if norm == "2":
        return z3.Sum([entry * entry for entry in vector]) <= 1
    if norm == "1":
        return z3.And([z3.And(entry >= -1, entry <= 1) for entry in vector])
    assert norm == "inf"
    return z3.Sum([z3.If(entry < 0, -entry, entry) for entry in vector]) <= 1
