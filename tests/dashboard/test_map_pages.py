"""Outlook, Network, Reviews and Spillover, run without a browser."""

import json
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from dashboard import area
from engine.api import open_source, shelf_of
from engine.forecasters.last_week import LastWeek
from engine.inputs.folder import write_folder
from engine.jobs.tuning import tuned
from engine.simulation import simulate

PAGES = ("outlook", "network", "reviews", "spillover")
HOSTILE = [
    "<img src=x onerror=alert(1)>",
    "![x](http://localhost:1/x.png) **bold**",
    "@@=alert(1) {detail}",
    ":red[x] $a^2$ %{y} `z`",
    "Twin",
    "Twin",
]


def folder_of(path, size=6, days=150, age=1, **changes):
    end = pd.Timestamp.now("UTC").date() - timedelta(days=age)
    region = simulate(spots=size, days=days, end=end, country="JP", reviews_a_day=2, disruptions=False)
    region = replace(region, timezone="UTC", **{name: change(region) for name, change in changes.items()})
    write_folder(region, path)
    return path


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return folder_of(tmp_path_factory.mktemp("plain"))


def words(app):
    kinds = (app.header, app.markdown, app.caption, app.info, app.warning, app.error)
    return "\n".join([*(each.value for kind in kinds for each in kind), *(each.label for each in app.button)])


def html(app):
    return "\n".join(each.proto.body for each in app.get("html"))


def layer(app, name):
    (chart,) = app.get("deck_gl_json_chart")
    return next(
        each["data"] for each in json.loads(chart.proto.json)["layers"] if each["id"].startswith(name)
    )


def test_a_click_in_the_list_opens_that_spot_and_day_with_its_reasons(open_page, plain):
    app = open_page("outlook", plain)
    first = next(button for button in app.button if button.key.startswith("ranked"))
    first.click().run()
    assert first.key == f"ranked-{app.selectbox('spot').value}-{pd.Timestamp(app.slider('day').value)}"
    assert "A usual" in html(app) and app.subheader[0].value.startswith("Likely")
    shared = open_page("outlook", plain, **app.query_params)
    assert html(shared) == html(app) and "spot" in app.query_params


def test_staff_follow_the_count_to_plan_for(open_page, plain):
    table = open_page("outlook", plain, per_worker="50").dataframe[0].value
    assert table.Staff.tolist() == np.ceil(table["Plan for"] / 50).tolist()
    assert (table["Plan for"] > table.Tomorrow).all()


@pytest.mark.parametrize(("age", "stale"), [(10, False), (100, True)])
def test_the_outlook_starts_today_or_says_why_not(open_page, tmp_path, age, stale):
    app = open_page("outlook", folder_of(tmp_path, size=1, age=age))
    assert (pd.Timestamp.now("UTC").date() - app.slider("day").value).days == (age - 1) * stale
    assert f"({age} days ago)" in words(app) and ("over two months ago" in words(app)) == stale


def test_geography_holds_still_and_the_other_links_move(open_page, plain):
    def moves(kind):
        app = open_page("network", plain, links=kind)
        before = layer(app, "links")
        app.slider("linked").set_value(app.slider("linked").value - timedelta(days=30)).run()
        assert before
        return layer(app, "links") != before

    kinds = ("Geography (G)", "Co-movement (P)", "Mix (A)", "Attention")
    assert [moves(kind) for kind in kinds] == [False, True, True, True]


def test_a_dip_leads_to_the_reviews_behind_it(open_page, tmp_path):
    def slump(region):
        days = region.reviews.date.isin(region.dates[-23:-13]) & (region.reviews.spot_id == "spot_2")
        rating = np.where(days, 1.0, 4 + np.arange(len(days)) % 2)
        return region.reviews.assign(
            rating=rating, text=np.where(days, "The toilets were filthy.", "Lovely views.")
        )

    app = open_page("reviews", folder_of(tmp_path, days=200, reviews=slump))
    assert app.header[0].value == "Complaints about cleanliness and facilities are growing"
    (dip,) = (button for button in app.button if button.key.startswith("ranked"))
    dip.click().run()
    assert app.selectbox("spot").value == "spot_2"
    assert "filthy" in next(
        each.proto.body for each in app.get("html") if "day&#x27;s weight" in each.proto.body
    )


def test_the_coefficients_are_one_click_behind(open_page, plain):
    assert not open_page("spillover", plain).dataframe
    table = open_page("spillover", plain, coefficients="true", spatial="Error (SEM)").dataframe[0].value
    assert table.term.iloc[-1] == "lambda"


def test_a_model_of_another_kind_leaves_every_page_working(open_page, tmp_path):
    shelf_of(folder_of(tmp_path)).store(LastWeek())
    for page in PAGES:
        app = open_page(page, tmp_path, spot="Spot 1", links="Attention")
        assert not app.error and len(layer(app, "spots")) == 6


def test_a_trained_sdm_lstm_ranks_its_own_inputs(open_page, tmp_path):
    source = open_source(folder_of(tmp_path, reviews=lambda region: region.reviews[:0]))
    assert "Train sdm-lstm" in words(open_page("spillover", tmp_path))
    source.train(tuned("sdm-lstm", {"units": 4, "training.temporal.epochs": 1}), use=False)
    assert "forecast by sdm-lstm" in html(open_page("spillover", tmp_path))


def test_a_large_region_is_studied_around_the_chosen_spot(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr(area, "WHOLE_REGION", 8)
    monkeypatch.setattr(area, "CANDIDATES", 5)
    app = open_page("network", folder_of(tmp_path, size=12), spot="Spot 03")
    shown = {spot["name"] for spot in layer(app, "spots")}
    assert len(shown) == 6 and "6 spots around Spot 03" in words(app)
    near, far = max(shown - {"Spot 03"}), min(set(app.selectbox("spot").options) - shown)
    assert "around Spot 03" in words(app.selectbox("spot").set_value(f"spot_{near[-2:]}").run())
    assert f"around {far}" in words(app.selectbox("spot").set_value(f"spot_{far[-2:]}").run())


LACKS = {
    "one spot": ({"size": 1}, {"network": "needs two spots", "spillover": "needs 4 spots"}),
    "no reviews": ({"reviews": lambda region: region.reviews[:0]}, {"reviews": "has no reviews"}),
    "no ratings": (
        {"reviews": lambda region: region.reviews.assign(rating=np.nan)},
        {"reviews": "must be read first"},
    ),
    "four weeks": ({"days": 28}, {"reviews": "too few counted days"}),
    "three weeks": ({"days": 21}, {"outlook": "28 days", "reviews": "28 days", "spillover": "28 days"}),
}


@pytest.mark.parametrize("lack", LACKS)
def test_a_page_says_what_it_lacks_and_the_others_work(open_page, tmp_path, lack):
    changes, messages = LACKS[lack]
    folder_of(tmp_path, **changes)
    for page in PAGES:
        app = open_page(page, tmp_path)
        assert messages[page] in words(app) if page in messages else layer(app, "spots")


def test_without_coordinates_each_page_asks_for_them(open_page, tmp_path):
    folder_of(tmp_path)
    (tmp_path / "spots.csv").unlink()
    for page in PAGES:
        app = open_page(page, tmp_path, spot="spot_1")
        assert "coordinates" in words(app) and not app.get("deck_gl_json_chart") and not app.error


def test_totals_name_a_spot_without_counts_and_every_page_can_choose_it(open_page, tmp_path):
    folder_of(tmp_path, visits=lambda region: region.visits.assign(spot_1=np.nan))
    apps = {page: open_page(page, tmp_path, spot="Spot 1") for page in PAGES}
    assert "Totals leave out Spot 1" in words(apps["outlook"]) and not any(app.error for app in apps.values())


def test_names_and_reviews_stay_text(open_page, tmp_path):
    folder_of(
        tmp_path,
        name=lambda _: HOSTILE[1],
        unit=lambda _: HOSTILE[1],
        spots=lambda region: region.spots.assign(name=HOSTILE),
        reviews=lambda region: region.reviews.assign(text=HOSTILE[0]),
    )
    for page in PAGES:
        for chosen in ({}, {"spot": HOSTILE[0]}, {"spot": HOSTILE[1]}):
            app = open_page(page, tmp_path, **chosen)
            charts = [json.dumps(json.loads(chart.proto.spec)) for chart in app.get("plotly_chart")]
            assert app.selectbox("spot").value == {HOSTILE[0]: "spot_1", HOSTILE[1]: "spot_2"}.get(
                chosen.get("spot")
            )
            assert "<img" not in html(app) + "".join(charts) and "<img" not in words(app).replace("\\<", "")
            assert not any(mark in words(app) for mark in ("![x]", "**bold", ":red[x]", "$a^2$", "`z`"))
            assert not any(
                spot["name"].startswith("@@") or "{d" in spot["name"] for spot in layer(app, "spots")
            )
            assert len(set(app.selectbox("spot").options)) == len(HOSTILE)
