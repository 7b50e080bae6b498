import pytest
import torch

from engine.core.errors import InputError
from engine.core.run import Run, choose_device
from engine.training.loop import Schedule, train
from engine.training.losses import pinball
from engine.training.pretraining import Pretraining


class Pull:
    """Training pulls one weight from 0 toward 10, and validation likes it best at `best`."""

    def __init__(self, best):
        self.network, self.best = torch.nn.Linear(1, 1, bias=False), best
        torch.nn.init.zeros_(self.network.weight)

    def batches(self, random):
        return [None]

    def loss(self, batch):
        return (self.network.weight - 10).abs().sum()

    def validate(self):
        return float((self.network.weight - self.best).abs())


@pytest.mark.parametrize(("best", "epochs"), [(0.3, 5), (0, 2)])
def test_training_stops_early_and_keeps_the_best_epoch(best, epochs):
    task, heard = Pull(best), []
    train(task.network, task, Schedule(50, patience=2, learning_rate=0.1), Run(report=heard.append), "Pull")
    assert task.network.weight.item() == pytest.approx(best, abs=1e-4)
    assert [step.done for step in heard] == list(range(epochs + 1))


def test_an_averaged_epoch_gives_the_mean_of_its_steps_and_the_next_goes_on_from_the_last():
    task = Pull(10)
    task.batches = lambda random: [None] * 3
    curve = train(task.network, task, Schedule(2, 2, learning_rate=1, averaged=True), Run(), "Pull")
    # The steps reach 1, 2, 3, and then 4, 5, 6.
    assert [step.validation_loss for step in curve] == pytest.approx([10, 8, 5], abs=1e-4)
    assert task.network.weight.item() == pytest.approx(5, abs=1e-4)


def test_a_sold_out_day_only_bounds_the_forecast_from_below():
    def loss(sold_out):
        return pinball(
            torch.tensor([[8.0, 12, 14]]), torch.tensor([10.0]), torch.ones(1), torch.tensor([sold_out])
        )

    assert loss(False) == pytest.approx((0.1 * 2 + 0.5 * 2 + 0.1 * 4) / 3)
    assert loss(True) == pytest.approx(0.1 * 2 / 3)


def test_cuda_is_chosen_before_mps_and_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert choose_device() == "mps"
    with pytest.raises(InputError, match='no device "cuda"'):
        choose_device("cuda")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device() == "cuda"


def test_pretraining_follows_its_seed():
    first, again = (Pretraining(regions=3, epochs=2).run(Run(device="cpu")).state_dict() for _ in range(2))
    torch.testing.assert_close(first, again, rtol=0, atol=0)
