"""The papers' studies: lists of settings over the one backtest."""
