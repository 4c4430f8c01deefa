"""The learners of Diakonikolas, Kane and Manurangsi. Names are imported on first use."""

from typing import TYPE_CHECKING

from certcheck.runtime.exports import on_first_use

if TYPE_CHECKING:
    from certcheck.learners.curves import LearningCurve, learning_curve
    from certcheck.learners.definition4 import Replay, replay
    from certcheck.learners.guarantee import Requirements, theorem2
    from certcheck.learners.online import Alma, FixedStep, MultiplicativeWeights, OnlineLearner

__all__ = [
    "Alma",
    "FixedStep",
    "LearningCurve",
    "MultiplicativeWeights",
    "OnlineLearner",
    "Replay",
    "Requirements",
    "learning_curve",
    "replay",
    "theorem2",
]

_HOMES = {
    "Alma": "online",
    "FixedStep": "online",
    "LearningCurve": "curves",
    "MultiplicativeWeights": "online",
    "OnlineLearner": "online",
    "Replay": "definition4",
    "Requirements": "guarantee",
    "learning_curve": "curves",
    "replay": "definition4",
    "theorem2": "guarantee",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
