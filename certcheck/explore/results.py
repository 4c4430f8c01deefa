"""What the results that wrap a checked claim have in common."""

import re
from fractions import Fraction
from typing import Any

from certcheck.checker.claims import Outcome
from certcheck.solve.display import Displayed


class CheckedResult(Displayed):
    """Comes after the checker's class among the bases, which gives the claim, its words and its outcome."""

    def claim(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def outcome(self) -> Outcome:
        raise NotImplementedError

    def to_json(self) -> dict[str, Any]:
        return self.claim()

    def __getattr__(self, name: str) -> Any:
        """A key of the JSON that has no attribute of its own."""
        if name.startswith("_") or hasattr(type(self), name) or name not in (keys := self.to_json()):
            return object.__getattribute__(self, name)
        value = keys[name]
        return Fraction(value) if isinstance(value, str) and re.fullmatch(r"\d+(/\d+)?", value) else value

    def __bool__(self) -> bool:
        return self.outcome is Outcome.PROVED

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.describe()}>"
