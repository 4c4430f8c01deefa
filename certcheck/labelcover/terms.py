"""The terms of these claims that `verify` takes besides its own. matching.py compares them."""

from pathlib import Path

TITLE = "Label Cover"
# For each name: its type on the command line, its placeholder and its help.
TERMS = {
    "ell": (int, "L", "ℓ of check or gap."),
    "q": (str, "P", "q of check or gap."),
    "sample": (Path, "FILE", "The gadget that check compared."),
    "alpha": (str, "A", "α of lemma23."),
    "c": (str, "C", "C of constants."),
    "m0": (int, "N", "m₀ of constants."),
    "k": (str, "N", "k of constants."),
    "n": (str, "N", "n of constants."),
}
