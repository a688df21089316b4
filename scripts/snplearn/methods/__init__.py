"""Rankers, models and explainers: the protocols, then one folder per method."""
