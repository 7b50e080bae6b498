"""How a long job runs: its seed, its device, and who hears of its progress."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.core.errors import InputError


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int
    training_loss: float | None = None
    validation_loss: float | None = None


Reporter = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The reporter for a job that nobody watches."""


@dataclass(frozen=True)
class Run:
    seed: int = 0
    device: str = "auto"
    report: Reporter = silent


def choose_device(name: str = "auto") -> str:
    """The PyTorch device for `name`; "auto" takes CUDA, then MPS, then the CPU."""
    import torch

    present = [
        *(["cuda"] if torch.cuda.is_available() else []),
        *(f"cuda:{number}" for number in range(torch.cuda.device_count())),
        *(["mps"] if torch.backends.mps.is_available() else []),
        "cpu",
    ]
    if name not in ("auto", *present):
        raise InputError(f'This machine has no device "{name}". Choose from: auto, {", ".join(present)}.')
    return present[0] if name == "auto" else name
