"""Draws the pictures and writes the three levels. `python -m nightwatch.art` renews the files."""
