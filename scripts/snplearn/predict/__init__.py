"""Saved models, applied to people who were not in the study."""
