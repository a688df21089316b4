"""Family risk: its speed, and its agreement with simulated families."""

import time

import numpy as np
import pandas as pd

from benchmarks.bench_commands import best
from benchmarks.timing import BENCH
from families import NUCLEAR, SETTINGS, parsed, simulate_families
from snplearn.family.page import create_app
from snplearn.family.risk import assess
from snplearn.stats.roc import auc
from support import changed
from test_family import ALONE, OTHERS, gaps_to_simulation, risk_of, risks_by_source


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def wide_family(size):
    """Each man marries in a founder, but every tenth of those wives is his cousin."""
    person = np.arange(size)
    has_parents = (person > 1) & ((person % 2 == 0) | (person % 20 == 19))
    father = (person // 6 - person % 2).clip(0) * 2
    parents = np.where(has_parents[:, None], np.c_[father, father + 1], -1)
    cells = simulate_families(np.random.default_rng(1), parents)[0]
    cells.loc[person % 5 > 0, ["apoe", "polygenic"]] = ""
    return cells.assign(affected=cells["affected"].mask(person == size - 1, "0"))


def bench_family():
    """Simulated pedigrees with cousin marriages; a table of families; the page."""
    BENCH.mkdir(exist_ok=True)
    path, out = BENCH / "family.tsv", ["--out", BENCH / "family"]
    for size in (200, 2000):
        cells, subject = wide_family(size), f"f0_{size - 1}"
        settings = changed(SETTINGS, subject=subject)
        yield (
            f"{size} people, inference, s",
            seconds(lambda c=cells, s=settings: assess(parsed(c), s)),
        )
        cells.to_csv(path, sep="\t", index=False)
        yield (
            "  the command, with its figure, s",
            best("family-risk", path, "--subject", subject, *out),
        )
    for count in (400, 4000):
        simulate_families(np.random.default_rng(1), NUCLEAR, count)[0].to_csv(
            path, sep="\t", index=False
        )
        yield f"--validate on {5 * count} people, s", best("family-risk", "--validate", path, *out)
    client = create_app(SETTINGS).test_client()
    answers = {"you_age": "50", "you_apoe": "e3/e4", "you_diabetes": "yes"}
    for name in ("father", "mothers_mother", "sibling1", "fathers_child1", "mothers_sibling1"):
        answers |= {f"{name}_affected": "yes", f"{name}_age": "75"}
    times = [
        seconds(lambda: client.post("/estimate", data=answers).json["result"]) for _ in range(9)
    ]
    yield "the page's answer, s", float(np.median(times))


def bench_family_truth():
    """Against Genin et al., 4 million simulated families per pedigree, and 20,000 nuclear ones."""
    rng = np.random.default_rng(7)
    for apoe in ("44", "34", ""):
        yield (
            f"by 85, men and women, APOE {apoe or 'unknown'}",
            [round(float(risk_of(ALONE + "50", apoe=apoe, sex=sex)), 1) for sex in "MF"],
        )
    yield "by 65, women with e4/e4", risk_of(ALONE + "50", 65, apoe="44", sex="F")
    for name in OTHERS:
        risk, copies = gaps_to_simulation(rng, name, 4_000_000)
        yield (
            f"gap in points, {name}: risk; copies of e4",
            f"{100 * risk:.2f}; {100 * np.abs(copies).max():.2f}",
        )
    risks, is_ill, relatives = risks_by_source(rng, 20_000)
    for least in (1, 2):
        yield (
            f"relative risk with {least} or more affected: simulated; predicted",
            [
                round(float(each[relatives >= least].mean() / each.mean()), 2)
                for each in (is_ill, risks["history"])
            ],
        )
    yield "mean risk: simulated; predicted", f"{is_ill.mean():.4f}; {risks['history'].mean():.4f}"
    for name, each in risks.items():
        yield f"AUC, {name}", auc(each, is_ill)
    tenths = (
        pd.DataFrame({"risk": risks["all"], "ill": is_ill})
        .groupby(pd.qcut(risks["all"], 10))
        .mean()
    )
    yield (
        "largest gap in a tenth of risk, points",
        100 * (tenths["ill"] - tenths["risk"]).abs().max(),
    )
