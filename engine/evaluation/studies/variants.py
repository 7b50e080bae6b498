"""The rows of each study."""

from dataclasses import replace
from typing import Any

from engine.core.region import Region
from engine.core.spans import SHORTEST_HISTORY, require_history, test_days
from engine.evaluation.studies.trials import Need, Variant
from engine.features.paper import PaperInputs
from engine.features.sdm import FACTORS
from engine.forecasters.dsgat_paper import DsgatPaperSettings
from engine.forecasters.sdm_lstm import SdmLstmSettings
from engine.graph.daily import GraphSettings
from engine.nn.dsgat_paper import ARCHITECTURE
from engine.reviews.alignment import Alignment
from engine.spatial.factors import AVERAGE, TRIPS
from engine.spatial.weights import Weighting

ROBERTA = "FacebookAI/xlm-roberta-base"
FOLDS = 5
# Each fold has four fifths of the days of the next, and the first must still be long enough to backtest.
SHORTEST_FOLDED = 5 * SHORTEST_HISTORY
POSTING_DAY = Alignment(window=0)
TEXTS: Need = "encoded review texts"


def _paper(
    label: str,
    needs: Need | None = None,
    group: str = "",
    layers: dict[str, Any] | None = None,
    **inputs: Any,
) -> Variant:
    settings = DsgatPaperSettings(PaperInputs(**inputs), replace(ARCHITECTURE, **layers or {}))
    return Variant(label, "dsgat-paper", settings, group, needs)


def _without_reviews(label: str, **inputs: Any) -> Variant:
    return _paper(label, sentiment="constant", embeddings=False, **inputs)


def ablation(region: Region) -> list[Variant]:
    """DSGAT-LSTM, Table 4, with the static graph of Fig. 4 and the own path that `dsgat` adds."""
    return [
        _without_reviews("Base: own counts and context", graph=None),
        _without_reviews("Add the daily graph"),
        _paper("Add sentiment", "reviews", embeddings=False, alignment=POSTING_DAY),
        _paper("Add review embeddings", TEXTS, alignment=POSTING_DAY),
        _paper("Full: add delay-aware alignment", "reviews"),
        _paper("Full, shuffled sentiment", "reviews", sentiment="shuffled"),
        _paper("Full, constant sentiment", "reviews", sentiment="constant"),
        _paper("Full, static graph", "coordinates", graph=GraphSettings(geography=1.0)),
        _paper("Full, own history too", layers={"own_path": True}),
    ]


def backbones(region: Region) -> list[Variant]:
    """DSGAT-LSTM, Table 3, with the signed graph of its future work. The default encoder is a BERT."""
    return [
        _paper("LSTM, mixed graph"),
        _paper("GRU", layers={"backbone": "gru"}),
        _paper("TCN", layers={"backbone": "tcn"}),
        _paper("G only", "coordinates", graph=GraphSettings(geography=1.0)),
        _paper("P only", graph=GraphSettings(geography=0.0)),
        _paper("Signed graph", layers={"signed": True}, graph=GraphSettings(signed=True)),
        replace(_paper("RoBERTa encoder", TEXTS), encoder=ROBERTA),
    ]


def robustness(region: Region) -> list[Variant]:
    """DSGAT-LSTM, 5.3."""
    return [
        _paper("dsgat-paper"),
        _without_reviews("LSTM on own counts and context", graph=None),
        *(Variant(model, model) for model in ("sdm-lstm", "dsgat", "last-week")),
    ]


def sensitivity(region: Region) -> list[Variant]:
    """DSGAT-LSTM, Table 5. The middle value of each is the default."""
    return [
        *(_paper(f"{days}", None, "Input window L", window=days) for days in (7, 14, 21)),
        *(
            _paper(f"{days}", None, "Graph window L_g", graph=GraphSettings(window=days))
            for days in (7, 14, 21)
        ),
        *(_paper(f"{k}", None, "Neighbours K", graph=GraphSettings(neighbours=k)) for k in (3, 5, 7)),
        *(
            _paper(f"{days}", "reviews", "Review lag Δ", alignment=Alignment(window=days))
            for days in (1, 3, 7)
        ),
        *(
            _paper(f"{rate}", "reviews", "Review decay λ", alignment=Alignment(decay=rate))
            for rate in (0.2, 0.5, 1.0)
        ),
        *(
            _paper(f"{mix}", None, "Graph mix η", graph=GraphSettings(geography=mix))
            for mix in (0.3, 0.5, 0.7)
        ),
    ]


def spatial_factors(region: Region) -> list[Variant]:
    """SDM-LSTM, Table 4, with its error term too, and with no factor at all.

    Flows without dates make Inter_Cnt a constant and act through W alone, so one row takes them out of both.
    """
    needs: dict[str, Need] = {AVERAGE: "drivers", TRIPS: "dated flows"}
    without_flows = SdmLstmSettings(without=(TRIPS,), weighting=Weighting(flow_power=0))
    return [
        Variant("All factors", "sdm-lstm"),
        *(
            Variant(f"Without {name}", "sdm-lstm", SdmLstmSettings(without=(name,)), needs=needs.get(name))
            for name in FACTORS
        ),
        Variant("Without flows", "sdm-lstm", without_flows, needs="flows"),
        Variant("No factor", "sdm-lstm", SdmLstmSettings(without=FACTORS)),
    ]


def folds(region: Region) -> list[Variant]:
    """SDM-LSTM, Tables 5-6. Folds in turn would train on the future, so these windows expand.

    Each fold is the backtest of the days that the next one trains on, so the test spans follow one another.
    """
    require_history(region, SHORTEST_FOLDED, "A study of five folds")
    lengths = [len(region.dates)]
    while len(lengths) < FOLDS:
        lengths.insert(0, lengths[0] - test_days(lengths[0]))
    models = [
        Variant("sdm-lstm", "sdm-lstm"),
        Variant("No spatial factor", "sdm-lstm", SdmLstmSettings(without=FACTORS)),
        Variant("last-week", "last-week"),
    ]
    return [
        replace(model, group=f"Fold {fold}", last_day=region.dates[days - 1] if fold < FOLDS else None)
        for fold, days in enumerate(lengths, 1)
        for model in models
    ]
