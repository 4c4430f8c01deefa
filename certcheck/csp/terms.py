"""The terms of these claims that `verify` takes besides its own. matching.py compares them."""

TITLE = "CSP"
# For each name: its type on the command line, its placeholder and its help.
TERMS = {
    "predicate": (str, "NAME", "The predicate."),
    "t": (int, "T", "The largest t of predicate."),
    "implies": (str, "NAME", "The other predicate of predicate."),
    "route": (str, "NAME", "The route of reduce."),
    "shift": (str, "HEX", "The shift of predicate or reduce."),
    "group": (int, "SIZE", "The groups of reduce."),
    "coins": (str, "BITS", "The coins of reduce."),
    "seed": (int, "N", "The seed of the coins of reduce."),
    "assignment": (str, "SIGNS", "The assignment of reduce."),
}
