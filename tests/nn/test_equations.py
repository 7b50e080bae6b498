"""The network against Eq. 9 and 19-26 of DSGAT-LSTM, written out one spot and day at a time."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from engine.features.paper import CONTEXT, PaperFeatures
from engine.graph.daily import DailyGraph
from engine.nn.dsgat_lstm import Architecture, DsgatLstm
from engine.nn.dsgat_paper import PaperNetwork
from engine.nn.graph_attention import EdgeAttention
from engine.nn.social_gate import SocialGate
from engine.reviews.alignment import ReviewWindows
from engine.reviews.reader import CHANNELS
from engine.training.losses import absolute_error

DAYS, SPOTS, WINDOW = 7, 5, 4
SMALL = Architecture(attention=6, hidden=3, own_path=False)


def scrambled(layer):
    """Some weights start at 0 or 1, which would hide a term."""
    torch.manual_seed(0)
    for weight in layer.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return layer.eval()


def draw(channels):
    """Features, sentiment, neighbours and weights. Spot 0 has no neighbour, and others lack a few."""
    random = np.random.default_rng(0)
    others = [
        [random.permutation(np.delete(np.arange(SPOTS), i))[:3] for i in range(SPOTS)] for _ in range(DAYS)
    ]
    weights = random.random((DAYS, SPOTS, 3), np.float32) * (random.random((DAYS, SPOTS, 3)) < 0.8)
    weights[:, 0] = 0
    features = random.standard_normal((DAYS, SPOTS, channels), np.float32)
    return features, 2 * random.random((DAYS, SPOTS), np.float32) - 1, np.array(others), weights


def plain(weight):
    return weight.detach().numpy().astype(float)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def gate(layer, x, s):
    """Eq. 19 for one spot."""
    return x * (1 + sigmoid(plain(layer.slope) * s + plain(layer.bias)) * plain(layer.modulation))


def attend(layer, x, i, neighbours, weights):
    """Eq. 20-23 for spot i on one day: α by neighbour, and h."""
    w_q, w_k, w_v = (plain(part.weight) for part in (layer.query, layer.key, layer.value))
    logits = {}
    for j, a_ij in zip(neighbours, weights, strict=True):
        if a_ij > 0:
            e = plain(layer.score).ravel() @ np.r_[w_q @ x[i], w_k @ x[j]]
            e += plain(layer.edge_strength) * math.log(a_ij + 1e-8)
            logits[j] = max(e, 0.2 * e)
    alpha = {j: math.exp(e) / sum(map(math.exp, logits.values())) for j, e in logits.items()}
    return alpha, sum((share * w_v @ x[j] for j, share in alpha.items()), np.zeros(len(w_v)))


def lstm(cell, inputs):
    """Eq. 24: z after the last of `inputs`."""
    z = memory = np.zeros(cell.hidden_size)
    for h in inputs:
        gates = (
            plain(cell.weight_ih_l0) @ h
            + plain(cell.weight_hh_l0) @ z
            + plain(cell.bias_ih_l0 + cell.bias_hh_l0)
        )
        enter, keep, new, show = np.split(gates, 4)
        memory = sigmoid(keep) * memory + sigmoid(enter) * np.tanh(new)
        z = sigmoid(show) * np.tanh(memory)
    return z


def test_the_gate_is_eq_19():
    layer, (x, s, _, _) = scrambled(SocialGate(4)), draw(4)
    found = plain(layer(torch.tensor(x), torch.tensor(s)))
    for cell in np.ndindex(DAYS, SPOTS):
        np.testing.assert_allclose(found[cell], gate(layer, x[cell], s[cell]), atol=1e-6)


def test_attention_is_eq_20_to_23():
    layer, (x, _, neighbours, weights) = scrambled(EdgeAttention(4, 6)), draw(4)
    tensors = [torch.tensor(values) for values in (x, neighbours, weights)]
    heard, shares = plain(layer(*tensors)), plain(layer.attention(*tensors))
    for day, i in np.ndindex(DAYS, SPOTS):
        alpha, h = attend(layer, x[day], i, neighbours[day, i], weights[day, i])
        np.testing.assert_allclose(heard[day, i], h, atol=1e-5)
        np.testing.assert_allclose(shares[day, i], [alpha.get(j, 0) for j in neighbours[day, i]], atol=1e-6)


def test_the_whole_network_is_eq_9_and_19_to_25_on_each_window():
    network, (values, s, neighbours, weights) = scrambled(PaperNetwork(SMALL, WINDOW)), draw(1 + CONTEXT)
    y, c, body = values[..., 0], values[..., 1:], network.body
    # One review in each spot and day's window, so that u is that review's embedding.
    u, cells = draw(CHANNELS)[0], np.arange(DAYS * SPOTS)
    source = cells.reshape(DAYS, SPOTS) + 1
    windows = ReviewWindows(cells, cells, cells + 1, np.ones(len(cells)), source, source > 0, len(cells) + 1)
    features = PaperFeatures(
        None, y, y, s, c, DailyGraph(neighbours, weights), (u.reshape(-1, CHANNELS), windows)
    )
    origins = np.array([6, 3, 5])
    found = plain(network(features, origins))

    def h(day, i):
        x = [
            gate(body.gate, np.r_[y[day, j], s[day, j], u[day, j], c[day, j]], s[day, j])
            for j in range(SPOTS)
        ]
        return attend(body.attentions[0], x, i, neighbours[day, i], weights[day, i])[1]

    for row, i in np.ndindex(found.shape):
        z = lstm(
            body.backbone.cell, [h(day, i) for day in range(origins[row] - WINDOW + 1, origins[row] + 1)]
        )
        assert found[row, i] == pytest.approx(
            plain(network.head.weight[0]) @ z + network.head.bias.item(), abs=1e-4
        )


@pytest.mark.parametrize("backbone", ["lstm", "gru", "tcn"])
@pytest.mark.parametrize("more", [False, True])
def test_folding_w_v_into_the_backbone_changes_no_value_and_no_gradient(backbone, more):
    body = scrambled(DsgatLstm(4, replace(SMALL, backbone=backbone, own_path=more, signed=more)))
    x, s, neighbours, weights = map(torch.tensor, draw(4))
    inputs = x, s, neighbours, weights * torch.tensor([1, 1, -1])
    folded, wide = body.backbone(torch.cat(body.gather(*inputs), -1), body.widening()), body(*inputs)
    torch.testing.assert_close(folded, wide, atol=1e-4, rtol=1e-4)
    gradients = [torch.autograd.grad(z.square().mean(), list(body.parameters())) for z in (folded, wide)]
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("backbone", ["lstm", "gru", "tcn"])
def test_no_backbone_reads_a_later_day(backbone):
    body = scrambled(DsgatLstm(4, replace(SMALL, backbone=backbone)))
    inputs = [torch.tensor(values) for values in draw(4)]
    torch.testing.assert_close(body(*(values[:3] for values in inputs)), body(*inputs)[:3])


def test_the_loss_is_eq_26_over_the_known_days():
    forecast = torch.tensor([[1.0, 2.0], [3.0, 4.0]], requires_grad=True)
    loss = absolute_error(forecast, torch.tensor([[2.0, math.nan], [1.0, 7.0]]))
    loss.backward()
    assert loss.item() == pytest.approx((1 + 2 + 3) / 3)
    np.testing.assert_allclose(forecast.grad, [[-1 / 3, 0], [1 / 3, -1 / 3]])
