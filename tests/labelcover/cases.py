"""The stored Label Cover cases, random ones, and Figure 1 written out naively."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from random import Random

from certcheck import labelcover

CASES = Path(__file__).parents[2] / "cases" / "labelcover"


def stored(name):
    return CASES / f"{name}.json"


def document(name):
    return json.loads(stored(name).read_text())


def statuses(result):
    return {row.name: row.status for row in result.checks}


def random_case(seed, **parameters):
    random = Random(seed)
    k, degree = random.choice([(3, 3), (4, 2), (4, 4)])
    shape = {"k": k, "degree": degree, "parts": random.randint(1, 3), "sigma_u": random.randint(1, 3)}
    ell = random.randint(1, 2)
    chosen = {"ell": ell, "gamma": Fraction(random.randint(1, 3 * (k - ell)), 6 * k), **parameters}
    return labelcover.generate(random.choice(["satisfiable", "random"]), **shape, sigma_v=2, seed=seed, **chosen)


def naive_figure_1(case):
    """The mass of each point, straight from the paper's text."""
    instance, gamma, q = case.instance, case.gamma, case.q
    k, masses = instance.k, Counter()
    coordinates = list(product(range(k), range(instance.sigma_u)))

    def add(mass, points):
        for point in points:
            masses[tuple(point)] += mass / len(points)

    add(Fraction(1, 4), [[0] * len(coordinates) + [2 * gamma]])
    add(Fraction(1, 4), [[2 * gamma] * len(coordinates) + [0]])
    sets = [chosen for size in range(k + 1) for chosen in combinations(range(k), size)]
    add(Fraction(1, 4), [[int(u in T) for u, _ in coordinates] + [2 * gamma - Fraction(len(T), k)] for T in sets])
    elements = list(product(range(k), range(instance.sigma_v)))
    small = [chosen for size in range(case.ell + 1) for chosen in combinations(elements, size)]
    for part in instance.parts:
        edge = {u: (v, images) for v, block in enumerate(part) for u, images in zip(*block, strict=True)}
        hit = [[int((u, edge[u][1][a]) in S) for u, a in coordinates] for S in small]
        lowered = [[-x for x in row] + [2 * gamma + Fraction(len(S), k)] for row, S in zip(hit, small, strict=True)]
        add((1 - q) / 8 / instance.t, lowered)
        add((1 - q) / 8 / instance.t, [[*row, 2 * gamma] for row in hit])
        signs = product((-1, 1), repeat=len(part) * instance.sigma_v)
        places = [edge[u][0] * instance.sigma_v + edge[u][1][a] for u, a in coordinates]
        add(q / 4 / instance.t, [[s[place] for place in places] + [0] for s in signs])
    return dict(masses)


def as_masses(sample):
    masses = Counter()
    for row, weight in enumerate(sample.weights):
        masses[tuple(sample.point(row))] += weight
    return dict(masses)
