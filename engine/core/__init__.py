"""What every other part passes round."""
