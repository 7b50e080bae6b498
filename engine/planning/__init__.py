"""Scenarios, capacity risk, explanations and reports."""
