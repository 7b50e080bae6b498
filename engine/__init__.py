"""Forecast daily visitors at scenic spots. Start from `engine.api`."""

import os

# Threads that spin while they wait make training many times slower beside any busy process.
# With no spin at all, waking them doubles its time on an idle machine, so a brief one is left.
# OpenMP reads these once, as PyTorch or LightGBM loads.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("GOMP_SPINCOUNT", "2000")
