"""A raw table as the sample that a pipeline sees: its used columns, with categories encoded and gaps filled."""

from typing import Any

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import plain
from certcheck.problem.sample import Sample
from certcheck.readers.encoding import Encoding, distinct, stated_fills
from certcheck.readers.estimators import Folded
from certcheck.readers.frames import own_names
from certcheck.readers.labels import label_list
from certcheck.readers.samples import encoded_points, labelled_sample, raw_columns
from certcheck.readers.table import listed


def pipeline_and_sample(folded: Folded, X: Any, y: Any, sample_weight: Any, positive: Any) -> tuple[Halfspace, Sample]:
    cells, given = raw_columns(X), own_names(X)
    if given and folded.names:
        if absent := [folded.names[at] for at in folded.used if given.count(folded.names[at]) != 1]:
            raise InputError(f"X must have each of the pipeline's columns once, and does not have {listed(absent)} so")
        place = {at: given.index(folded.names[at]) for at in folded.used}
    elif len(cells) == folded.width:
        place = {at: at for at in folded.used}
    else:
        raise InputError(f"X has {len(cells)} columns and the pipeline takes {folded.width}; give the raw table")
    names = given or folded.names or [f"x{number}" for number in range(1, len(cells) + 1)]
    halfspace = folded.halfspace(
        folded.names or names, lambda at: distinct(label_list(cells[place[at]]), names[place[at]])
    )
    encoding = Encoding(
        frozenset(place[at] for at in folded.categorical),
        {place[at]: fill for at, fill in folded.fills.items()},
        frozenset(place[at] for at in folded.marked),
    )
    used = set(place.values())
    points = encoded_points(cells, names, encoding, sorted(used))
    if unused := [name for at, name in enumerate(names) if at not in used]:
        points["notes"].append(f"Left out {listed(unused, 8)}, which the pipeline does not use.")
    return halfspace, labelled_sample(points, X, y, sample_weight, positive, halfspace.classes)


def require_same_fills(folded: Folded, sample: Sample) -> None:
    """With other values in the gaps, the verdict would not be about this pipeline."""
    names = folded.names or sample.feature_names
    ours = {names[at]: fill for at, fill in folded.fills.items() if at < len(names)}
    for name, fill in stated_fills((sample.source or {}).get("impute")):
        if ours.get(name, fill) != fill:
            raise InputError(
                f"the gaps in {name!r:.60} were filled with {plain(fill)}, but the pipeline fills them with "
                f"{plain(ours[name])}; impute that"
            )
