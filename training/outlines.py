"""Build resources/map: python -m training.outlines NATURAL_EARTH_FOLDER"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapefile
import shapely
from numpy.typing import NDArray

from annotator.register.places.outlines import STEPS_PER_DEGREE
from training.output import argument_parser, output_path, write_arrays

FILES = {
    "land": "physical/ne_10m_land",
    "lakes": "physical/ne_10m_lakes",
    "rivers": "physical/ne_10m_rivers_lake_centerlines",
    "borders": "cultural/ne_50m_admin_0_boundary_lines_land",
}
EUROPE = shapely.box(-12, 29, 42, 62)
FINE, COARSE = 0.01, 0.08  # tolerances in degrees: about 1 km and 9 km
MIN_RING_POINTS, MIN_LINE_POINTS = 4, 2  # a closed triangle, and a segment


def thinned(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the points of a line, simplified finely around Europe and the Levant and coarsely elsewhere."""
    line = shapely.LineString(points)
    fine, coarse = (shapely.get_coordinates(line.simplify(each, preserve_topology=False)) for each in (FINE, COARSE))
    if not line.intersects(EUROPE):
        return coarse
    is_coarse = np.isin(fine[:, 0] + 1j * fine[:, 1], coarse[:, 0] + 1j * coarse[:, 1])  # points as complex numbers
    return fine[is_coarse | shapely.contains_xy(EUROPE, *fine.T)]


def lines(file: Path) -> Iterator[NDArray[np.int32]]:
    """Yield the thinned lines and rings of a shapefile, in `STEPS_PER_DEGREE`. Reservoirs are left out."""
    for feature in shapefile.Reader(file):
        if feature.shape.points and "Reservoir" not in feature.record:
            for part in np.split(np.array(feature.shape.points), list(feature.shape.parts)[1:]):
                if len(part) < MIN_LINE_POINTS:
                    continue
                points, is_ring = thinned(part), (part[0] == part[-1]).all()
                if len(points) >= (MIN_RING_POINTS if is_ring else MIN_LINE_POINTS):
                    yield np.round(points * STEPS_PER_DEGREE).astype(np.int32)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("natural_earth", type=Path, help="the folder that holds cultural/ and physical/")
    args = parser.parse_args()
    arrays = {}
    for layer, file in FILES.items():
        found = list(lines(args.natural_earth / file))
        arrays[f"{layer}_steps"] = np.diff(np.concatenate(found).T, prepend=np.int32(0))
        arrays[f"{layer}_lengths"] = np.array([len(line) for line in found], dtype=np.int32)
    write_arrays(output_path(args.out, "map", "outlines.npz"), arrays)


if __name__ == "__main__":
    main()
