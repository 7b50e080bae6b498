"""The backtest and the studies."""
