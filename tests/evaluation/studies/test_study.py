from dataclasses import replace

import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.core.run import Run
from engine.evaluation.studies import study as module
from engine.evaluation.studies import variants
from engine.evaluation.studies.result import StudyResult
from engine.evaluation.studies.runner import Workers, run_trials
from engine.evaluation.studies.study import STUDIES, find_study
from engine.evaluation.studies.trials import Budget, Trial, Variant
from engine.nn.dsgat_lstm import Architecture
from engine.reviews.hub import unavailable
from engine.simulation import simulate

QUICK, RUN = Budget(seeds=1, epochs=1), Run(device="cpu")


@pytest.fixture(autouse=True)
def small_network(monkeypatch):
    monkeypatch.setattr(variants, "ARCHITECTURE", Architecture(4, 4, own_path=False))


@pytest.fixture(scope="module")
def region():
    return replace(simulate(spots=3, days=140, disruptions=False, reviews_a_day=1), name="<b>Hills</b>")


@pytest.fixture(scope="module")
def short(region):
    return region.until(region.dates[59])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("studies")


def trials(region, seeds=3):
    return [(Trial.of(variants.ablation(region)[1], QUICK, seed), region) for seed in range(seeds)]


def forecasts(outcomes):
    return [outcome.forecasts.q50.tolist() for outcome in outcomes]


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_writes_its_table_and_figure_and_says_how_it_ran(name, region, short, folder):
    result = STUDIES[name].run(region if name == "folds" else short, folder, QUICK, RUN)
    written = pd.read_csv(folder / f"{name}.csv")
    measure = "mae" if name == "spatial-factors" else "wape"
    assert len(written) >= 5 and (written[measure] > 0).all()
    assert written.conditions.str.contains("simulated data.*1 seed, an epoch cap of 1").all()
    assert result.figure.layout.title.subtitle.text.startswith("&lt;b&gt;Hills")
    page = (folder / f"{name}.html").read_text(encoding="utf-8")
    assert "simulated data" in page and "<script src" not in page
    pd.testing.assert_frame_equal(StudyResult.load(folder, name).table, result.table)


def test_rows_that_the_region_cannot_tell_apart_are_left_out_and_named(short, folder):
    result = STUDIES["ablation"].run(replace(short, reviews=short.reviews[:0]), folder, QUICK, RUN)
    assert not result.table.variant.str.contains("sentiment").any()
    assert '"Add sentiment" is left out. The region has no reviews.' in result.notes


def test_flows_without_dates_are_tested_through_the_weights(short, folder):
    result = STUDIES["spatial-factors"].run(short, folder, QUICK, RUN)
    mae = result.table.set_index("variant").mae
    assert mae["Without flows"] != mae["All factors"]
    assert '"Without Inter_Cnt" is left out. The region has no dated flows.' in result.notes


def test_an_encoder_that_cannot_be_had_costs_its_row_alone(short, folder, monkeypatch):
    def offline(region, run, encoder):
        raise unavailable(encoder, "offline")

    monkeypatch.setattr(module, "with_embeddings", offline)
    encoded = replace(short, embeddings=short.reviews[["rating"]].fillna(3).to_numpy("float32"))
    result = STUDIES["backbones"].run(encoded, folder, QUICK, RUN)
    assert len(result.table) == 6 and "xlm-roberta-base" in result.notes[0]


def test_the_folds_test_spans_follow_one_another(region):
    # Each fold holds out a fifth of its days: 140 - 28 = 112, less 22 is 90, less 18 is 72, less 14 is 58.
    ends = [variant.last_day or region.origin for variant in variants.folds(region)[::3]]
    assert ends == [region.dates[days - 1] for days in (58, 72, 90, 112, 140)]


def test_an_interrupted_study_resumes_with_the_same_result(short, tmp_path):
    def interrupt(progress):
        if (progress.stage, progress.done) == ("Study runs", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_trials(trials(short), tmp_path / "a", replace(RUN, report=interrupt), Workers())
    heard = []
    resumed = run_trials(trials(short), tmp_path / "a", replace(RUN, report=heard.append), Workers())
    assert [progress.done for progress in heard if progress.stage == "Study runs"] == [2, 3]
    assert forecasts(resumed) == forecasts(run_trials(trials(short), tmp_path / "b", RUN, Workers()))
    assert forecasts(resumed)[0] != forecasts(resumed)[1]


def test_changed_counts_or_budgets_are_not_served_from_earlier_runs(short, tmp_path):
    variant, doubled = Variant("", "last-week"), replace(short, visits=2 * short.visits)
    for budget, region in (
        (QUICK, short),
        (QUICK, short),
        (QUICK, doubled),
        (replace(QUICK, days=56), short),
    ):
        run_trials([(Trial.of(variant, budget, 0), region)], tmp_path, RUN, Workers())
    assert len(list(tmp_path.iterdir())) == 3


def test_the_epoch_cap_reaches_every_stage_and_raises_none():
    training = Trial.of(Variant("", "sdm-lstm"), Budget(epochs=11), 0).settings.training
    assert (training.spatial.epochs, training.temporal.epochs, training.joint.epochs) == (11, 11, 10)


def test_a_dask_cluster_gives_the_same_forecasts(short, tmp_path):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "processes": False}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        spread = run_trials(trials(short), tmp_path / "a", RUN, Workers(scheduler=cluster.scheduler_address))
        assert sum(worker.state.executed_count for worker in cluster.workers.values()) >= 3
    assert forecasts(spread) == forecasts(run_trials(trials(short), tmp_path / "b", RUN, Workers()))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: find_study("ablations"), 'Did you mean "ablation"'),
        (lambda: Budget(seeds=0), "1 to 100 seeds"),
        (lambda: Budget(days=10), "at least 56 days"),
        (lambda: variants.folds(simulate(spots=2, days=100)), "at least 140 days"),
        (lambda: Workers(scheduler="nonsense://127.0.0.1").ready().__enter__(), "No Dask scheduler"),
    ],
)
def test_bad_input_is_refused_in_plain_words(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
