"""Phrases that several sections share, and what may be said of a small group."""

import pandas as pd

FEWEST_NAMED = 5  # people; a label that fewer share may point to one of them
SMALL_GROUPS = "(small groups)"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def adjusted_for(terms: list[str]) -> str:
    return f"adjusted for {listed(terms)}" if terms else "with no adjustment"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def shared_labels(labels: pd.Series[str]) -> pd.Series[str]:
    """One label per person, with the rare ones pooled. A pool that is itself too small is missing."""
    pooled = labels.mask(labels.map(labels.value_counts()) < FEWEST_NAMED, SMALL_GROUPS)
    return pooled.mask(pooled.map(pooled.value_counts()) < FEWEST_NAMED)


def natural_order(labels: pd.Index) -> pd.Index:
    """A sort key: by the number that a label starts with, and then the others."""
    numbers = labels.astype("str").str.extract(r"^(-?\d+\.?\d*(?:e[-+]\d+)?)", expand=False)
    return numbers.astype(float).fillna(float("inf"))


def first_of(items: list[str], between: str = ", ", most: int = 12) -> str:
    more = [f"and {len(items) - most:,} more"] * (len(items) > most)
    return between.join(items[:most] + more)
