"""How often one run of Lemma 6 succeeds, against γ, δ and d: python -m benchmarks.pure [--write]"""

import argparse
from collections.abc import Iterator

import certcheck
from benchmarks.pages import ROOT, markdown, write_table
from certcheck.testing import planted

POINTS, NU, SAMPLES = 40, "1/2", 5
# γ, δ and d: each is varied in turn about the first row.
SETTINGS = [
    ("0.2", "0.5", 3),
    ("0.4", "0.5", 3),
    ("0.1", "0.5", 3),
    ("0.05", "0.5", 3),
    ("0.2", "0.1", 3),
    ("0.2", "1", 3),
    ("0.2", "0.5", 2),
    ("0.2", "0.5", 10),
    ("0.2", "0.5", 30),
]
# The coin, the iterates and the runs on each sample.
VARIANTS = [(True, "raw", 2000), (True, "normalized", 2000), (False, "raw", 200), (False, "normalized", 200)]
HEADING = ["γ", "δ", "d", "M", "Lemma 6's bound", "as printed", "normalised", "no coin, raw", "no coin, normalised"]


def rows() -> Iterator[list[object]]:
    for gamma, delta, width in SETTINGS:
        samples = [planted(POINTS, width, gamma=gamma, noise="0.1", seed=seed) for seed in range(SAMPLES)]
        terms = {"gamma": gamma, "nu": NU, "delta": delta, "pure": True, "time_limit": None, "jobs": 1}
        variants = [
            [
                certcheck.learn(sample, **terms, coin=coin, iterates=iterates, restarts=runs, seed=seed)
                for seed, sample in enumerate(samples)
            ]
            for coin, iterates, runs in VARIANTS
        ]
        rates = [f"{float(sum(result.success_rate for result in results) / SAMPLES):.2%}" for results in variants]
        printed = variants[0][0]
        yield [gamma, delta, width, f"{printed.mistake_bound:,}", f"10^{printed.log10_success_bound:.0f}", *rates]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the table into docs/learners.md")
    options = parser.parse_args()
    table = markdown(HEADING, rows())
    if options.write:
        write_table(ROOT / "docs" / "learners.md", table, "pure")


if __name__ == "__main__":
    main()
