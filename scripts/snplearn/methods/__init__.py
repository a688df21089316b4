"""Rankers, models and scores. `registry` lists them."""
