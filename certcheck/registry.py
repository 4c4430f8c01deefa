"""The kinds of claim and the reductions, by name, so that nothing is imported before it is needed. Trusted."""

# Each is a package with its own `commands` and `terms`.
REDUCTIONS = ("labelcover", "csp")

# For each kind of claim, the module whose check_<kind>(certificate, jobs) gives a Finding.
CHECKERS = {
    "attack": "certcheck.checker.attack",
    "certify": "certcheck.checker.certify",
    "csp": "certcheck.csp.checker",
    "curve": "certcheck.checker.curve",
    "gap": "certcheck.checker.gap",
    "labelcover": "certcheck.labelcover.checker",
    "opt": "certcheck.checker.bounds",
}

# For each kind of claim, the module of its match_<kind>.
MATCHERS = {
    "attack": "certcheck.verification.matching_margin",
    "certify": "certcheck.verification.matching_margin",
    "csp": "certcheck.csp.matching",
    "curve": "certcheck.verification.matching_margin",
    "gap": "certcheck.verification.matching_margin",
    "labelcover": "certcheck.labelcover.matching",
    "opt": "certcheck.verification.matching_margin",
}

# `labelcover decide --json` holds a model, but is no claim and so has no kind. It is known by these keys.
KEYS_OF_OUTPUT_WITHOUT_KIND = {"answer", "truth", "correct"}
