"""Files and services that give a Region."""
