"""Places for the names of points, so that they cover neither a point nor each other."""

import numpy as np

from evalkit.arrays import Floats

HEIGHT = 8.0
NEAR = 4.0  # a label further than this from its point needs a line to it

_RADIUS = 2.8
_AIR = 2.5  # between a label and any other point, which it might be taken to name
_DISTANCES = (NEAR, 10, 17, 26, 38, 54)
_ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])


def place_labels(points: Floats, widths: Floats, frame: tuple[float, float]) -> Floats:
    """The centre of each point's label, or NaN where there is no room. All lengths are in points.

    Points in a crowd choose first. Each takes the nearest free place, beside it if it can.
    """
    directions = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)
    to_edge = np.tile(np.clip(directions * 2, -1, 1), (len(_DISTANCES), 1))
    steps = np.concatenate([directions * distance for distance in _DISTANCES])
    taken, halves = points, np.full(points.shape, _RADIUS)
    crowding = (np.linalg.norm(points[:, None] - points, axis=2) < 25).sum(axis=1)
    centres = np.full(points.shape, np.nan)
    along = np.linspace(0.3, 1, 6)[:, None, None]
    for at in np.argsort(-crowding, kind="stable"):
        half = np.array([widths[at] / 2 + 0.8, HEIGHT / 2])
        offered = points[at] + steps + to_edge * half
        clearance = (np.abs(offered[:, None] - taken) - halves - half).max(axis=2)
        covers = (clearance < 0).any(axis=1)
        clearance[:, at] = np.inf
        unmistakable = (clearance[:, : len(points)] > _AIR).all(axis=1)
        free = ~covers & ((offered >= half) & (offered <= np.array(frame) - half)).all(axis=1)
        if not free.any():
            continue
        lines = points[at] + along * steps
        labels = slice(len(points), None)
        crossed = np.abs(lines[:, :, None] - taken[labels]) < halves[labels]
        clear = free & ~crossed.all(axis=3).any(axis=(0, 2))
        best = np.argmax(next(some for some in (clear & unmistakable, clear, free) if some.any()))
        centres[at] = offered[best]
        taken = np.vstack([taken, offered[best], lines[:, best]])
        halves = np.vstack([halves, half, np.full((len(lines), 2), 0.5)])
    return centres
