"""Plots that share one look, a cursor read-out, copy and save."""
