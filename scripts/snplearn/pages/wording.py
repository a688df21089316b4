"""Phrases that several sections share, and what may be said of a small group."""

import re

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
    """A sort key, by which 2 comes before 19, site2 before site19, and numbers before words."""

    def key(label: object) -> list[tuple[float, str]]:
        parts = re.findall(r"((?:^-)?\d+\.?\d*(?:e[-+]\d+)?)|(\D+)", str(label))
        return [(float(number or "inf"), word.lower()) for number, word in parts]

    keys = list(map(key, labels))
    return pd.Index(list(map(sorted(keys).index, keys)))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(shown: int, total: int, which: str) -> str:
    """The sentence that a figure needs if it leaves some out, such as the `largest cohorts`."""
    return f" The {shown:,} {which} of {total:,} are shown." * (shown < total)


def first_of(items: list[str], between: str = ", ", most: int = 12) -> str:
    more = [f"and {len(items) - most:,} more"] * (len(items) > most)
    return between.join(items[:most] + more)


def few_of(items: list[str], most: int = 12) -> str:
    return listed(items) if len(items) <= most else first_of(items, most=most)
