"""Forecast daily visitors at scenic spots. Start from `engine.api`."""
