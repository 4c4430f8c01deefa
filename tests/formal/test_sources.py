"""What the Lean sources may not contain. The build checks the axioms; see formal/Axioms.lean."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
SOURCES = [path for path in (ROOT / "formal").rglob("*.lean") if ".lake" not in path.parts]
# Each either skips a proof, or lets the program differ from the function that the theorem is about.
ESCAPES = (
    r"sorry|admit|axiom|native_decide|native|bv_decide|unsafe\w*|partial|opaque|implemented_by|extern|csimp|set_option"
)
# Each could make the statement mean something other than it reads.
SYNTAX = r"notation|macro|macro_rules|syntax|elab|infix[lr]?|prefix|postfix"


def code_of(path):
    return re.sub(r"/-.*?-/|--[^\n]*", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)


def test_no_source_escapes_the_proof():
    assert SOURCES
    assert [
        (path.name, word) for path in SOURCES for word in re.findall(rf"\b(?:{ESCAPES}|{SYNTAX})\b", code_of(path))
    ] == []


def test_the_statement_imports_nothing():
    assert "import" not in code_of(ROOT / "formal/Certcheck/Statement.lean")


def test_the_docs_quote_the_sources():
    sources = "".join(path.read_text(encoding="utf-8") for path in SOURCES)
    pages = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    quotes = re.findall(r"^```lean\n(.*?)\n```$", pages, re.MULTILINE | re.DOTALL)
    assert quotes
    assert [quote for quote in quotes if quote not in sources] == []
