from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.core.ahead import Ahead
from engine.core.errors import InputError
from engine.core.run import Run
from engine.core.status import Status
from engine.evaluation.backtest import Backtest
from engine.evaluation.scores import wape, with_actuals
from engine.features.paper import PaperFeatures, PaperInputs
from engine.forecasters.base import load_model
from engine.forecasters.dsgat_paper import DsgatPaper, DsgatPaperSettings
from engine.graph.daily import GraphSettings
from engine.nn.dsgat_lstm import Architecture
from engine.reviews.alignment import daily_sentiment
from engine.training.loop import Schedule
from tests.spatial.planted import long_table, region_of

DAYS, SPOTS, RUN = 400, 4, Run(device="cpu")
LAT, LON = np.array([40, 40.01, 41, 41.01]), np.full(SPOTS, 116.0)
PAIRS = GraphSettings(geography=1.0, neighbours=1)
QUICK = DsgatPaperSettings(PaperInputs(4, PAIRS), Architecture(12, 12, False), Schedule(8, 8, 1e-2))


@pytest.fixture(scope="module")
def region():
    """Two pairs of spots. Each follows its partner's yesterday, and the stars of its partner's reviews."""
    random = np.random.default_rng(0)
    logs, stars = 0.05 * random.standard_normal((DAYS, SPOTS)), random.choice([1, 5], (DAYS, SPOTS))
    for day in range(1, DAYS):
        logs[day] += (0.7 * logs[day - 1] + 0.04 * (stars[day - 1] - 3))[[1, 0, 3, 2]]
    reviews = long_table(rating=stars.astype(float)).assign(text="Words")
    embeddings = random.standard_normal((len(reviews), 6), np.float32)
    embeddings[:, 0] = reviews.rating
    weather = long_table(temp_c=random.normal(15, 5, logs.shape))
    counts = np.rint(3000 * np.exp(logs))
    return region_of(
        counts, LAT, LON, reviews=reviews, weather=weather, embeddings=embeddings, encoder="made up"
    )


@pytest.fixture(scope="module")
def history(region):
    return region.until(Backtest().origins(region)[0])


@pytest.fixture(scope="module")
def model(history):
    return DsgatPaper(QUICK).fit(history, RUN)


def demand(model, history):
    return model.predict(history, Ahead.from_region(history, 3)).demand[0, :, 1]


def error(model, region):
    return wape(with_actuals(Backtest(fit=False).run(model, region, RUN), region))


def test_it_has_the_papers_number_of_weights(history):
    model = DsgatPaper()
    model.prepare(history, RUN)
    assert round(sum(weight.numel() for weight in model.network.parameters()) / 1e6, 2) == 0.74


def test_it_forecasts_one_day_without_ranges(model, history):
    rows = model.predict(history, Ahead.from_region(history, 14)).to_frame()
    assert set(rows.date) == {history.origin + pd.Timedelta(days=1)}
    assert rows.q50.between(2000, 4500).all() and rows[["q10", "q90"]].isna().all(axis=None)


@pytest.mark.parametrize(
    "without",
    [
        {"graph": None},
        {"sentiment": "constant", "embeddings": False},
        {"sentiment": "shuffled", "embeddings": False},
    ],
)
def test_taking_a_planted_cause_away_raises_the_error(model, history, region, without):
    blind = DsgatPaper(replace(QUICK, inputs=replace(QUICK.inputs, **without))).fit(history, RUN)
    assert error(blind, region) > 1.1 * error(model, region)


def test_the_forecast_loss_trains_the_review_pooling(model):
    assert model.network.pooling.query.abs().max() > 0


def test_a_spot_never_reads_its_own_history(model, history):
    visits = history.visits.copy()
    visits.iloc[-2:, 0] += 300
    moved = demand(model, replace(history, visits=visits)) != demand(model, history)
    assert moved.tolist() == [False, True, False, False]


def test_reordering_spots_reorders_the_forecast(model, history):
    order = [2, 0, 3, 1]
    reordered = history.select(history.spot_ids[order])
    np.testing.assert_allclose(
        demand(DsgatPaper(QUICK).fit(reordered, RUN), reordered), demand(model, history)[order]
    )


def test_rows_after_the_origin_change_neither_the_fit_nor_the_forecast(model, history, region):
    leaky = replace(history, weather=region.weather, reviews=region.reviews, embeddings=region.embeddings)
    np.testing.assert_array_equal(demand(DsgatPaper(QUICK).fit(leaky, RUN), leaky), demand(model, history))


def test_validation_days_set_no_scale(model, history):
    visits = history.visits.copy()
    visits.iloc[-30:] *= 2
    other = DsgatPaper(QUICK)
    other.prepare(replace(history, visits=visits), RUN)
    np.testing.assert_array_equal(other.scaling.spots, model.scaling.spots)


def test_scoring_only_the_reviews_in_reach_gives_the_same_sentiment(model, history):
    kept = np.random.default_rng(0).random(len(history.reviews)) < 0.05
    embeddings = history.embeddings[kept]
    embeddings[::2] = np.nan
    sparse = replace(history, reviews=history.reviews[kept], embeddings=embeddings)
    found = PaperFeatures.build(sparse, QUICK.inputs, model.scaling, model.reader, 9).sentiment
    np.testing.assert_allclose(found, daily_sentiment(sparse, model.reader.scores(sparse))[-9:], atol=1e-6)


def test_a_reloaded_model_gives_the_same_forecast(model, history, tmp_path):
    model.save(tmp_path)
    loaded = load_model(tmp_path)
    assert (loaded.settings, loaded.notes) == (model.settings, model.notes)
    np.testing.assert_array_equal(demand(loaded, history), demand(model, history))


def test_a_faulty_count_is_never_read(model, history):
    stated, visits = history.stated.copy(), history.visits.copy()
    stated[-1, 0], visits.iloc[-1, 0] = Status.FAULTY, 10**7
    flagged = replace(history, stated=stated)
    np.testing.assert_array_equal(demand(model, replace(flagged, visits=visits)), demand(model, flagged))


def test_new_spots_need_no_retraining_and_one_without_counts_gets_no_forecast(model):
    counts = np.random.default_rng(0).normal(50, 3, (60, 7))
    counts[:, :SPOTS] *= 60
    counts[:, -1] = np.nan
    found = demand(model, region_of(counts, np.linspace(40, 41, 7), np.full(7, 116.0)))
    np.testing.assert_allclose(found, [*[3000] * SPOTS, 50, 50, np.nan], rtol=0.2)


def awkward(case):
    counts, lat = np.random.default_rng(0).normal(1000, 50, (500, 3)).round(), LAT[:3]
    match case:
        case "one spot for four weeks":
            counts, lat = counts[:28, :1], lat[:1]
        case "no coordinates":
            lat = lat * np.nan
        case "the same coordinates":
            lat = lat * 0
        case "constant":
            counts[:, 0] = 1000
        case "opens late":
            counts[:-10, 0] = np.nan
        case "lags behind":
            counts[-20:, 0] = np.nan
        case "reopens after a year":
            counts[-375:-10, 0] = 0
    return region_of(counts, lat, lat)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "case",
    [
        "one spot for four weeks",
        "no coordinates",
        "the same coordinates",
        "constant",
        "opens late",
        "lags behind",
        "reopens after a year",
    ],
)
def test_awkward_regions_get_sane_forecasts(case, tmp_path):
    region = awkward(case)
    DsgatPaper(replace(QUICK, inputs=PaperInputs(), schedule=Schedule(1, 1))).fit(region, RUN).save(tmp_path)
    model = load_model(tmp_path)
    np.testing.assert_allclose(demand(model, region), 1000, rtol=0.1)
    assert any("no neighbour" in note for note in model.notes) == (len(region.spots) == 1)


def test_a_history_too_short_for_the_window_is_refused():
    with pytest.raises(InputError, match="after the first 28 days"):
        DsgatPaper(replace(QUICK, inputs=PaperInputs(28))).fit(awkward("one spot for four weeks"), RUN)
