import numpy as np
import pytest

from engine.planning.diversion import Links

# Spot 0 is tied to spots 1 and 2, three times as closely to the first.
LINKS = Links(np.array([0, 0]), np.array([1, 2]), np.array([0.75, 0.25]))


@pytest.mark.parametrize(
    ("room", "draw", "moved"),
    [
        ([0, 500, 500], [0, 0, 0], [75, 25]),
        ([0, 500, 500], [0, 99, 299], [50, 50]),
        ([0, 10, 500], [0, 0, 0], [10, 90]),
        ([0, 10, 20], [0, 0, 0], [10, 20]),
        ([0, 0, 0], [0, 0, 0], [0, 0]),
    ],
)
def test_a_hundred_people_choose_by_link_and_size_among_the_spots_with_room(room, draw, moved):
    found = LINKS.divert(np.array([100.0, 0, 0]), np.array(room, float), np.array(draw, float))
    assert list(found) == pytest.approx(moved)
