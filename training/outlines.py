"""Build resources/map: python -m training.outlines NATURAL_EARTH_FOLDER"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapefile
import shapely

from annotator.files import replacing, resource
from annotator.register.places.outlines import STEPS_PER_DEGREE

FILES = {
    "land": "physical/ne_10m_land",
    "lakes": "physical/ne_10m_lakes",
    "rivers": "physical/ne_10m_rivers_lake_centerlines",
    "borders": "cultural/ne_50m_admin_0_boundary_lines_land",
}
EUROPE = shapely.box(-12, 29, 42, 62)
FINE, COARSE = 0.01, 0.08


def thinned(points: np.ndarray) -> np.ndarray:
    """Fine around Europe and the Levant, coarse elsewhere."""
    line = shapely.LineString(points)
    fine, coarse = (shapely.get_coordinates(line.simplify(each, preserve_topology=False)) for each in (FINE, COARSE))
    if not line.intersects(EUROPE):
        return coarse
    is_coarse = np.isin(fine[:, 0] + 1j * fine[:, 1], coarse[:, 0] + 1j * coarse[:, 1])
    return fine[is_coarse | shapely.contains_xy(EUROPE, *fine.T)]


def lines(file: Path) -> Iterator[np.ndarray]:
    for feature in shapefile.Reader(file):
        if feature.shape.points and "Reservoir" not in feature.record:
            for part in np.split(np.array(feature.shape.points), list(feature.shape.parts)[1:]):
                if len(part) > 1 and len(points := thinned(part)) > (3 if (part[0] == part[-1]).all() else 1):
                    yield np.round(points * STEPS_PER_DEGREE).astype(np.int32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("natural_earth", type=Path, help="the folder that holds cultural/ and physical/")
    folder = parser.parse_args().natural_earth
    arrays = {}
    for layer, file in FILES.items():
        found = list(lines(folder / file))
        arrays[f"{layer}_steps"] = np.diff(np.concatenate(found).T, prepend=np.int32(0))
        arrays[f"{layer}_lengths"] = np.array([len(line) for line in found], dtype=np.int32)
    with replacing(resource("map", "outlines.npz")) as scratch:
        np.savez_compressed(scratch, **arrays)


if __name__ == "__main__":
    main()
