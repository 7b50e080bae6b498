"""Each model in a manager's words."""

from math import isnan

from engine.forecasters.shelf import PRETRAINED

DESCRIPTIONS = {
    PRETRAINED: "Ready to use. It reads your counts, but was trained on simulated regions.",
    "blend": "The network and boosted trees, both fitted to this region. The usual choice.",
    "dsgat": "The pretrained network, fitted to this region.",
    "boosted": "Boosted trees alone. The quickest to train.",
    "dsgat-paper": "DSGAT-LSTM as published. One day ahead, with no range.",
    "sdm-lstm": "A spatial model that feeds an LSTM. One day ahead.",
    "last-week": "The count of the same weekday a week before. No range.",
}
ONE_DAY = ("dsgat-paper", "sdm-lstm")
LAST_WEEK = "Same as last week"


def share(value: float, decimals: int = 0) -> str:
    return "–" if isnan(value) else f"{value:.{decimals}f}%"
