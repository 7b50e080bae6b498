"""Score the baselines in WORK beside Scenicast's models and any peers, in Scenicast's environment."""

from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import typer

from engine.api import open_source
from engine.core.ahead import Ahead
from engine.core.opening import admission_limit
from engine.core.region import Region
from engine.core.run import Run
from engine.evaluation.studies.evidence import Evidence
from engine.evaluation.studies.runner import Workers, run_trials
from engine.evaluation.studies.tables import errors, p_values
from engine.evaluation.studies.trials import NEXT_DAY, Budget, Outcome, Trial, Variant
from engine.features.paper_scaling import to_counts

Outcomes = dict[tuple[str, str, int], Outcome]
PAPERS = ("dsgat-paper", "sdm-lstm")
SHOWN = ["wape", "wape_sd", "scaled_mae", "scaled_rmse", "scaled_r2", "peak_wape", "shock_wape"]


def baselines(work: Path, region: Region) -> Outcomes:
    """Closing days and caps bound these as they bound Scenicast's own models."""
    origins, scales = NEXT_DAY.origins(region), joblib.load(work / "panel.joblib").fit.scales
    histories = [region.until(origin) for origin in origins]
    limit = np.concatenate([admission_limit(history, Ahead.from_region(history, 1)) for history in histories])
    rows = pd.MultiIndex.from_product([origins, region.spot_ids], names=["origin", "spot_id"]).to_frame(False)
    rows["date"] = rows.origin + pd.Timedelta(days=1)
    found = {}
    for path in sorted((work / "baselines").glob("*.npy")):
        name, seed = path.stem.rsplit("-", 1)
        counts = np.minimum(to_counts(np.load(path), scales), limit)
        found["", name, int(seed)] = Outcome(rows.assign(q50=counts.ravel()).dropna())
    return found


def peers(source: str) -> Outcomes:
    found = {}
    for path in sorted(Path(source).glob("peers/*.parquet")):
        rows = pd.read_parquet(path).astype(
            {"origin": "datetime64[us]", "date": "datetime64[us]", "spot_id": "str"}
        )
        found["", f"peer: {path.stem}", 0] = Outcome(
            rows[(rows.date - rows.origin).dt.days == 1].dropna(subset="q50")
        )
    return found


def own(models: list[str], work: Path, region: Region, budget: Budget) -> Outcomes:
    """The papers' two models get the baselines' budget. The others run as shipped, with one seed."""
    budgets = {model: budget if model in PAPERS else Budget(seeds=1) for model in models}
    trials = {
        ("", model, seed): (Trial.of(Variant(model, model), its, seed), region)
        for model, its in budgets.items()
        for seed in range(its.seeds)
    }
    return dict(zip(trials, run_trials(list(trials.values()), work / "runs", Run(), Workers()), strict=True))


def main(work: Path, models: str = "dsgat-paper,sdm-lstm,dsgat,blend") -> None:
    source, budget = joblib.load(work / "plan.joblib")
    region = open_source(source).encoded().region
    evidence = Evidence.build(
        region, baselines(work, region) | own(models.split(","), work, region, budget) | peers(source)
    )
    table = errors(evidence).set_index("variant")[SHOWN]
    rows = evidence.rows
    for model in PAPERS:
        table[f"p, {model}"] = p_values(rows, model).droplevel(0)
    print(f"{region.name}: {budget}; {len(rows.drop_duplicates(['date', 'spot_id'])):,} forecasts a run")
    print(table.sort_values("wape").round(3).to_string(na_rep=""))


if __name__ == "__main__":
    typer.run(main)
