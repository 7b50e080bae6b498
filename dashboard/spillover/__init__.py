"""The parts of the Spillover page."""
