import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard import basemap, labels
from dashboard.camera import WIDTH, Camera

SEEDS = st.integers(0, 10_000)


@given(SEEDS, st.sampled_from([1e-3, 0.1, 15]), st.sampled_from([0, 116, 180]), st.integers(1, 30))
def test_the_camera_holds_every_spot_from_one_street_to_a_country_across_the_date_line(
    seed, size, east, count
):
    lat, lon = np.random.default_rng(seed).uniform(-size, size, (2, count))
    spots = pd.DataFrame({"lat": lat - 40, "lon": (lon + east + 180) % 360 - 180})
    camera = Camera.fit(spots, 500)
    assert (np.abs(camera.pixels(spots)) < [WIDTH / 2, 250]).all()
    assert camera.zoom > np.log2(1 / size) + 6 or count == 1


@given(SEEDS, st.integers(1, 25))
def test_no_two_labels_overlap_at_the_zoom_where_both_show(seed, count):
    random = np.random.default_rng(seed)
    names = [str(random.choice(["故宫博物院", "Summer Palace", "경복궁", "Ohi"])) for _ in range(count)]
    points = random.normal(0, 40, (count, 2))
    offsets, steps = labels.place(names, points, np.full(count, 8.0))
    assert not np.isnan(steps[0])
    for one, other in combinations(np.flatnonzero(~np.isnan(steps)), 2):
        gap = np.abs(
            (points[one] - points[other]) * 2 ** max(steps[[one, other]]) + offsets[one] - offsets[other]
        )
        assert gap[0] >= (labels.width(names[one]) + labels.width(names[other])) / 2 or gap[1] >= labels.LINE


@pytest.mark.parametrize(
    ("setting", "link", "style"),
    [
        ("", "", "https://tiles.openfreemap.org/styles/positron"),
        ("", "No tiles", basemap.BLANK),
        ("none", "Streets", basemap.BLANK),
        ("nnoe", "", basemap.BLANK),
        ("http://localhost/style.json", "", "http://localhost/style.json"),
    ],
)
def test_the_base_map_is_a_setting_and_no_link_can_switch_tiles_on(
    open_page, monkeypatch, setting, link, style
):
    monkeypatch.setenv("SCENICAST_MAP", setting)
    (chart,) = open_page("network", **({"map": link} if link else {})).get("deck_gl_json_chart")
    assert json.loads(chart.proto.json)["mapStyle"] == style
