"""Forecast daily visitors at scenic spots. Start from `engine.api`."""

import os

# Threads that spin while they wait make training many times slower beside any busy process.
# OpenMP reads this once, as PyTorch or LightGBM loads.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
