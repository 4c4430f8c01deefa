"""The terms of these claims that `verify` takes besides its own. matching.py compares them."""

from pathlib import Path

TITLE = "Label Cover"
# For each name: its type on the command line, its placeholder and its help.
TERMS = {
    "ell": (int, "L", "ℓ of check, gap or lemma."),
    "q": (str, "P", "q of check, gap or lemma."),
    "construction": (str, "NAME", "own accepts a gadget of the author's; by default figure-1."),
    "linear": (str, "NAME=C,…", "c of lemma."),
    "absolute": (str, "NAME=A,…", "a of lemma."),
    "families": (str, "NAME,…", "The families that lemma assumes."),
    "at_most": (str, "T", "t of lemma."),
    "sample": (Path, "FILE", "The gadget that check compared."),
    "alpha": (str, "A", "α of lemma23."),
    "c": (str, "C", "C of constants."),
    "m0": (int, "N", "m₀ of constants."),
    "k": (str, "N", "k of constants."),
    "n": (str, "N", "n of constants."),
}
