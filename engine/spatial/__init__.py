"""Spatial weights, panel models and spatial factors."""
