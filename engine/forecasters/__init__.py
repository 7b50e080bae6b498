"""The Forecaster protocol and each model behind it."""
