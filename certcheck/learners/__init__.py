"""The learners of Diakonikolas, Kane and Manurangsi. Names are imported on first use, since they load Numba."""

from importlib import import_module
from typing import Any

_HOMES = {
    "Alma": "online",
    "FixedStep": "online",
    "MultiplicativeWeights": "online",
    "OnlineLearner": "online",
    "replay": "definition4",
    "theorem2": "guarantee",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
