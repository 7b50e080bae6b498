"""Keep the libraries' threads out of each other's way."""

from contextlib import AbstractContextManager
from functools import cache

import torch
from threadpoolctl import ThreadpoolController

FEW_SPOTS = 250


def one_blas_thread() -> AbstractContextManager:
    """NumPy and SciPy each have a pool, and together they double a forecast's time."""
    return _pools().limit(limits=1, user_api="blas")


def forecasting_threads(spots: int) -> AbstractContextManager:
    """For few spots PyTorch's threads gain nothing, and beside a job or a browser they cost seconds."""
    # PyTorch sets up its pool at its first call from each thread, which would undo a limit set before.
    torch.get_num_threads()
    return _pools().limit(limits=1) if spots <= FEW_SPOTS else one_blas_thread()


@cache
def _pools() -> ThreadpoolController:
    return ThreadpoolController()
