"""Short vectors of doubles for kernels. LLVM's own vectoriser gives up on loops as short as a pivot's.

They take + − * /. In these and the lanewise operations, a scalar stands for the same value in every lane.
"""

from certcheck.search.kernels.compiling import Intrinsic

# A row of coefficients is padded to a multiple of LANES; candidate rows are priced a TILE at a time.
LANES = 8
TILE = 32

# (pointer, offset): the LANES, or the TILE, entries from there on.
load, load_tile = Intrinsic(), Intrinsic()
# (value): that value in every lane.
filled, filled_tile = Intrinsic(), Intrinsic()
# (pointer, offset, lanes)
store = Intrinsic()
# (value, limit, then, otherwise), lanewise.
where_above = Intrinsic()
# (candidate, best), lanewise. A NaN candidate loses.
larger = Intrinsic()
# (lanes)
absolute, lane_sum, lane_max = Intrinsic(), Intrinsic(), Intrinsic()
# (lanes, first): the values with the lowest bits set to first, first + 1, …, so that a maximum carries its place.
tagged = Intrinsic()
# (value): the place that a tagged value carries.
tag_of = Intrinsic()
