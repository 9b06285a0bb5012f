"""Sockets: their limits, buffers and frames, and the patch to Daphne. It knows no room."""
