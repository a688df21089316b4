"""Seeded, simulated studies whose truth is known."""
