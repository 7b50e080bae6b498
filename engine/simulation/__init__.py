"""Simulated regions with a known truth."""

from engine.simulation.recipe import Recipe
from engine.simulation.world import World, simulate

__all__ = ["Recipe", "World", "simulate"]
