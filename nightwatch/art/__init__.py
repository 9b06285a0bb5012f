"""Draws the pictures and writes the three levels. `python -m nightwatch.art` regenerates them."""
