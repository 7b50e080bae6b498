"""The daily links between spots."""
