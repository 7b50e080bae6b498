"""Where each name goes on a map, and how far one must zoom in before it has room."""

from itertools import product
from unicodedata import east_asian_width

import numpy as np

from dashboard.camera import WIDTH

FONT_SIZE, LINE, GAP, ZOOM_BUTTONS = 13, 16, 3, 30
LONGEST, ENDING, MOST_LABELS, ZOOM_STEPS = 26, 6, 150, 8
SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)])


def shortened(name: str) -> str:
    """Long names often differ only at the end, so the cut is made before it."""
    name = " ".join(name.split())
    return name if len(name) <= LONGEST else f"{name[: LONGEST - ENDING - 1]}…{name[-ENDING:]}"


def width(name: str) -> float:
    return FONT_SIZE * sum(1 if east_asian_width(letter) in "WF" else 0.52 for letter in name)


def place(names: list[str], points: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each label's offset from its spot in pixels, and the zoom steps that it waits for: NaN for never.

    Earlier names choose first. A label covers no other label, and none of the labelled spots.
    It keeps off the sides of the map if it can.
    """
    offsets, steps = np.zeros((len(names), 2)), np.full(len(names), np.nan)
    count = min(len(names), MOST_LABELS)
    points, radii = points[:count], radii[:count]
    halves = np.array([(width(name) / 2, LINE / 2) for name in names[:count]])
    reach = (radii[:, None] + GAP) / np.hypot(*SIDES.T)
    options = SIDES * (halves[:, None] + reach[..., None])
    inside = np.abs(points[:, None, 0] + options[..., 0]) + halves[:, :1] < WIDTH / 2 - ZOOM_BUTTONS
    for step, spot in product(range(ZOOM_STEPS), range(count)):
        if np.isnan(steps[spot]):
            placed, at = ~np.isnan(steps[:count]), points * 2**step
            others = np.arange(count) != spot
            centres = np.r_[(at + offsets[:count])[placed], at[others]]
            sizes = np.r_[halves[placed], 0.7 * radii[others, None].repeat(2, axis=1)]
            apart = np.abs((at[spot] + options[spot])[:, None] - centres) >= sizes + halves[spot]
            if (free := apart.any(axis=2).all(axis=1)).any():
                best = (free * (1 + inside[spot])).argmax()
                offsets[spot], steps[spot] = options[spot, best], step
    return offsets, steps
