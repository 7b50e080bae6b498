"""Simulated regions with a known truth."""
