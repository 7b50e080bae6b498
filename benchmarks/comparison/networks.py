"""The papers' neural baselines, from neuralforecast and tsl, behind the interface of `PaperNetwork`."""

import logging
from bisect import bisect_left
from collections.abc import Callable

import numpy as np
import torch
from neuralforecast import models as single
from torch import Tensor, nn
from tsl.nn import models as graph

from benchmarks.comparison.cost import count_weights
from benchmarks.comparison.panel import WINDOW, Panel
from benchmarks.comparison.stgode import Stgode
from engine.features.paper import CONTEXT, PaperFeatures

# It announces each seed, and a network is built a dozen times to size it.
logging.getLogger("lightning_fabric.utilities.seed").setLevel(logging.WARNING)

DROPOUT = 0.2
# Informer is the other paper's baseline and has no stated size, so it gets that of DSGAT-LSTM.
TABLE_2_WEIGHTS = {
    "LSTM": 550_000,
    "TCN": 620_000,
    "Informer": 740_000,
    "STGCN": 620_000,
    "DCRNN": 1_350_000,
    "EvolveGCN": 1_600_000,
    "STGODE": 2_900_000,
    "Graph WaveNet": 2_100_000,
    "AGCRN": 1_880_000,
}


class Windowed(nn.Module):
    """Gives `call` the network, counts [origin, day, spot, 1] and context [origin, day, spot, channel]."""

    def __init__(self, network: nn.Module, call: Callable[[nn.Module, Tensor, Tensor], Tensor]) -> None:
        super().__init__()
        self.network, self.call = network, call

    def forward(self, features: PaperFeatures, origins: np.ndarray) -> Tensor:
        days = origins[:, None] + np.arange(1 - WINDOW, 1)
        counts, context = torch.from_numpy(features.demand[days]), torch.from_numpy(features.context[days])
        return self.call(self.network, counts[..., None], context).reshape(len(origins), -1)


def sized(name: str, panel: Panel, weights: int, seed: int = 0) -> Windowed:
    """The network at the even width that brings it nearest to `weights`."""

    def count(width: int) -> int:
        return count_weights(build(name, panel, width, seed))

    widths = range(4, 600, 2)
    above = max(bisect_left(widths, weights, key=count), 1)
    return build(
        name, panel, min(widths[above - 1 : above + 1], key=lambda width: abs(count(width) - weights)), seed
    )


def build(name: str, panel: Panel, width: int, seed: int) -> Windowed:
    torch.manual_seed(seed)
    spots, (target, source) = len(panel.proximity), np.nonzero(panel.proximity)
    edges = torch.tensor(np.stack([source, target])), torch.tensor(panel.proximity[target, source])
    # neuralforecast seeds PyTorch anew as it builds a model.
    series = {"h": 1, "input_size": WINDOW, "random_seed": seed}
    context = {"hist_exog_list": [f"c{channel}" for channel in range(CONTEXT)], "decoder_hidden_size": width}
    shapes = {"input_size": 1, "output_size": 1, "horizon": 1, "exog_size": CONTEXT, "hidden_size": width}

    def on_graph(network: nn.Module) -> Windowed:
        return Windowed(network, lambda network, x, u: network(x, *edges, u=u))

    def on_own_graph(network: nn.Module) -> Windowed:
        return Windowed(network, lambda network, x, u: network(x, u))

    match name:
        case "LSTM":
            return Windowed(single.LSTM(**series, **context, encoder_hidden_size=width), _spot_by_spot)
        case "TCN":
            network = single.TCN(**series, **context, encoder_hidden_size=width, dilations=[1, 2, 4, 8])
            return Windowed(network, _spot_by_spot)
        case "Informer":
            network = single.Informer(**series, hidden_size=width, conv_hidden_size=width, n_head=2)
            return Windowed(network, _spot_by_spot)
        case "STGCN":
            kernels = {"temporal_kernel_size": 3, "spatial_kernel_size": 2, "dilation": 2, "gated": True}
            return on_graph(graph.STCNModel(**shapes, **kernels, ff_size=width, n_layers=2, dropout=DROPOUT))
        case "DCRNN":
            return on_graph(graph.DCRNNModel(**shapes, ff_size=width, dropout=DROPOUT))
        case "EvolveGCN":
            # Variant H needs as many spots as channels.
            options = {"norm": "mean", "root_weight": True, "cached": False, "variant": "O"}
            return on_graph(graph.EvolveGCNModel(**shapes, **options, n_layers=2))
        case "STGODE":
            history = panel.fit.demand[: panel.training_days]
            return on_own_graph(Stgode(panel.proximity, history, 1 + CONTEXT, width, WINDOW))
        case "Graph WaveNet":
            return on_graph(
                graph.GraphWaveNetModel(**shapes, ff_size=4 * width, n_nodes=spots, dropout=DROPOUT)
            )
        case "AGCRN":
            return on_own_graph(graph.AGCRNModel(**shapes, n_nodes=spots))
    raise ValueError(name)


def _spot_by_spot(network: nn.Module, counts: Tensor, context: Tensor) -> Tensor:
    series, exogenous = (values.transpose(1, 2).flatten(0, 1) for values in (counts, context))
    return network({"insample_y": series, "hist_exog": exogenous, "futr_exog": None, "stat_exog": None})
