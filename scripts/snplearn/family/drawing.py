"""Where the page's two drawings put things, in the units of their SVG."""

from typing import Any

import numpy as np
import pandas as pd

from snplearn.family.form import YOU, Answers

GAP, ROW = 46, 66
WIDTH, HEIGHT = 280, 150  # of the curves' plot


def pedigree_drawing(answers: Answers) -> dict[str, Any]:
    """Three generations, with the father's side on the left."""

    def added(kind: str) -> list[str]:
        return [name for name in answers.kinds if name.rstrip("0123456789") == kind]

    middle = [*added("fathers_sibling"), "father", "mother", *added("mothers_sibling")]
    youngest = [*added("fathers_child"), YOU, *added("sibling"), *added("mothers_child")]
    x = {name: GAP * (place - middle.index("father") - 0.5) for place, name in enumerate(middle)}
    x |= {
        name: GAP * (place - youngest.index(YOU) - len(added("sibling")) / 2)
        for place, name in enumerate(youngest)
    }
    eldest = ["fathers_father", "fathers_mother", "mothers_father", "mothers_mother"]
    x |= {name: GAP * (place - 1.5) for place, name in enumerate(eldest)}
    y = {name: ROW * row for row, names in enumerate([eldest, middle, youngest]) for name in names}
    lines = []
    for name, kind in answers.kinds.items():
        if parents := [each for each in (kind.father, kind.mother) if each]:
            ends, top = [x[each] for each in parents], y[parents[0]]
            # A half-sibling's line leaves one parent's side, and runs a little higher.
            start, bar = (
                (np.mean(ends), top + 42)
                if len(ends) > 1
                else (ends[0] + np.sign(ends[0]) * 19, top + 35)
            )
            lines.append(
                f"M{ends[0]} {top}H{ends[-1] if len(ends) > 1 else start}M{start} "
                f"{top}V{bar}H{x[name]}V{y[name]}"
            )
    people = [
        {"x": x[name], "y": y[name], "is_you": name == YOU, **cells}
        for name, cells in answers.cells.items()
    ]
    left, right = min(x.values()) - GAP / 2, max(x.values()) + GAP / 2
    return {
        "box": f"{left} -16 {right - left} {2 * ROW + 48}",
        "width": 1.3 * (right - left),
        "lines": lines,
        "people": people,
    }


def curves_drawing(risk: pd.DataFrame) -> dict[str, Any] | None:
    ahead = risk.dropna()
    if len(ahead) < 2:
        return None
    first, last = ahead["age"].iloc[[0, -1]]
    step = next(
        each
        for each in (1, 2, 5, 10, 20)
        if 5 * each >= 100 * ahead[["population", "with_factors"]].max(axis=None)
    )

    def across(age: float) -> float:
        return float(WIDTH * (age - first) / (last - first))

    return {
        "lines": {
            name: " ".join(
                f"{across(age):.1f},{HEIGHT * (1 - 20 * value / step):.1f}"
                for age, value in ahead[["age", name]].to_numpy()
            )
            for name in ("population", "with_factors")
        },
        "ages": {age: across(age) for age in range(first, last + 1) if age % 5 == 0},
        "risks": {step * tick: HEIGHT * (1 - tick / 5) for tick in range(6)},
    }
