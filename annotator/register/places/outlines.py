"""The outlines of the offline map."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotator.files import resource

MAP_CREDIT = "Made with Natural Earth"
MAP_LAYERS = ("land", "lakes", "rivers", "borders")
STEPS_PER_DEGREE = 500  # the file has each point as whole steps from the one before


class Outlines(NamedTuple):
    """The points of all lines of a layer, in degrees. Those of land and lakes are closed rings."""

    lon: NDArray[np.float64]
    lat: NDArray[np.float64]
    connect: NDArray[np.bool_]  # whether a point is joined to the next


@cache
def layer_outlines(layer: str) -> Outlines:
    """Return the lines of one of `MAP_LAYERS`."""
    with np.load(resource("map", "outlines.npz")) as arrays:
        lon, lat = arrays[f"{layer}_steps"].cumsum(axis=1) / STEPS_PER_DEGREE
        connect = np.ones(len(lon), dtype=bool)
        connect[arrays[f"{layer}_lengths"].cumsum() - 1] = False
    return Outlines(lon, lat, connect)
