"""The first page of a study of several traits."""

from pathlib import Path

import numpy as np
import pandas as pd

from snplearn.core.paths import BY_TRAIT
from snplearn.pages.page import Check, Page
from snplearn.pages.style import short
from snplearn.pages.wording import few_of, first_of, listed, some_of
from snplearn.report.facts import Answer, TraitSummary
from snplearn.traits.kinds import KINDS

LOCI_DRAWN = 40
DARKEST_Z = 8
MOST_SPELT_OUT = 3  # traits, in the summary


def trait_table(summaries: dict[str, TraitSummary]) -> pd.DataFrame:
    rows = [
        (
            name,
            each.kind,
            each.people,
            each.loci,
            each.inflation,
            *each.heritability,
            each.model,
            KINDS[each.kind].headline,
            *each.measure,
        )
        for name, each in summaries.items()
    ]
    columns = ["trait", "kind", "people", "loci", "inflation", "h2", "h2_standard_error"]
    return pd.DataFrame(rows, columns=[*columns, "model", "measure", "value", "low", "high"])


def build_overview(
    title: str, summaries: dict[str, TraitSummary], loci: pd.DataFrame, figures: Path
) -> tuple[str, Answer]:
    page = Page(figures)
    _traits(page, summaries)
    _loci(page, loci)
    page.section("What does each trait show?")
    for name, each in summaries.items():
        page.heading(name)
        for text in each.findings:
            page.say(text)
        page.link(f"The full report on {name}", _report_of(name))

    page.cautions += _merged({name: each.cautions for name, each in summaries.items()})
    for topic, own in _checks_by_topic(summaries).items():
        texts = _merged({name: [text] for name, (text, _) in own.items()})
        if troubled := [name for name, (_, is_fine) in own.items() if not is_fine]:
            texts.sort(key=lambda text: not text.startswith(tuple(troubled)))
        more = " Each trait's report has its own." * (len(texts) > MOST_SPELT_OUT)
        page.checks.append(Check(topic, " ".join(texts[:MOST_SPELT_OUT]) + more, not troubled))
    return page.render(title), Answer(findings=page.findings, cautions=page.cautions)


def _checks_by_topic(summaries: dict[str, TraitSummary]) -> dict[str, dict[str, tuple[str, bool]]]:
    checks: dict[str, dict[str, tuple[str, bool]]] = {}
    for name, each in summaries.items():
        for topic, text, is_fine in each.checks:
            checks.setdefault(topic, {})[name] = text, is_fine
    return checks


def _merged(texts: dict[str, list[str]]) -> list[str]:
    """Each trait's sentences, once. One that not all traits have names those that do."""
    traits: dict[str, list[str]] = {}
    for name, own in texts.items():
        for text in own:
            traits.setdefault(text, []).append(name)
    return [
        text if len(names) == len(texts) else f"{few_of(names)}: {text}"
        for text, names in traits.items()
    ]


def _report_of(trait: str) -> str:
    return f"{BY_TRAIT}/{trait}/report.html"


def _traits(page: Page, summaries: dict[str, TraitSummary]) -> None:
    page.section("How do the traits compare?")
    table, kinds = trait_table(summaries), [KINDS[each.kind] for each in summaries.values()]
    predicted = table.loc[table["low"] > [kind.chance for kind in kinds], "trait"].tolist()
    counts = [f"{count:,} for {name}" for name, count in table[["trait", "loci"]].to_numpy()]
    page.findings.append(f"Confirmed loci: {few_of(counts)}.")
    if genes := [
        f"{first_of(each.genes)} for {name}" for name, each in summaries.items() if each.genes
    ]:
        page.findings.append(f"Genes confirmed by their rare variants: {first_of(genes, '; ')}.")
    page.findings.append(
        f"Genotypes predict {few_of(predicted)} better than chance, in people that the models never saw."
        if predicted
        else "Genotypes predict no trait clearly better than chance."
    )
    gains = [f"{name}: {each.gain}" for name, each in summaries.items() if each.gain]
    page.findings += gains if len(gains) <= MOST_SPELT_OUT else []
    shown = table.assign(
        people=[each.described for each in summaries.values()],
        h2=[
            f"{h2:.2f} ({error:.2f})" if np.isfinite(h2) else None
            for h2, error in (each.heritability for each in summaries.values())
        ],
        measure=[
            "{} {:.3f} ({:.3f} to {:.3f})".format(kind.measure_label, *each.measure)
            if np.isfinite(each.measure[0])
            else ""
            for kind, each in zip(kinds, summaries.values(), strict=True)
        ],
    )
    names = {
        "trait": "Trait",
        "kind": "Kind",
        "people": "After QC",
        "loci": "Loci",
        "h2": "Heritability (error)",
        "model": "Best model",
        "measure": "Adjusted measure (95% interval)",
    }
    caption = (
        "A trait's name leads to its own report. Each kind has its own measure of prediction, so "
        "compare traits of one kind only. The chance of a false locus is at most 5% for each trait, "
        "and so higher for all of them together."
    )
    page.table(
        shown,
        caption,
        "traits.tsv",
        names,
        links={"Trait": table["trait"].map(_report_of)},
    )


def _loci(page: Page, loci: pd.DataFrame) -> None:
    page.section("Which loci do the traits share?")
    if loci.empty:
        page.say("No locus is confirmed for any trait.")
        return
    loci = loci.assign(
        name=loci["gene"].astype("str").mask(loci["locus"] == "APOE").fillna(loci["locus"])
    )
    table = loci[loci["confirmed"]].groupby(["variant", "name", "id"], sort=False, dropna=False)[
        "trait"
    ]
    table = table.agg(lambda traits: listed(list(traits))).reset_index()
    shared = table[table["variant"].isin(loci.loc[loci["traits"] > 1, "variant"])]
    named = [f"{name} ({traits})" for name, traits in shared[["name", "trait"]].to_numpy()]
    page.findings.insert(
        1,
        f"Shared between traits: {first_of(named, '; ')}."
        if named
        else "No locus is confirmed for two traits.",
    )
    _heat_map(page, loci[loci["variant"].isin(table["variant"].head(LOCI_DRAWN))], len(table))
    names = {"name": "Locus", "trait": "Confirmed for", "id": "ID", "variant": "Lead variant"}
    caption = (
        "Every locus, the most shared first. Findings within 500 kb count as one, although their "
        "causes may differ."
    )
    page.table(table, caption, "shared_loci.tsv", names)


def _heat_map(page: Page, loci: pd.DataFrame, total: int) -> None:
    traits = loci["trait"].unique()
    z, confirmed = (
        (each.to_numpy().reshape(-1, len(traits)))
        for each in (loci["beta"] / loci["standard_error"], loci["confirmed"])
    )
    caption = (
        "Each trait's GWAS at the lead of each locus. Red means that the ALT allele raises the risk, the "
        "value or the hazard. A dot marks a locus that is confirmed for that trait; one with no colour "
        "acts through heterozygotes, a pair or another variant nearby."
    ) + some_of(len(z), total, "most shared loci")
    size = {"width": min(3.5 + 0.5 * len(traits), 9), "height": 1.4 + 0.2 * len(z)}
    with page.figure("shared_loci", caption, "shared_loci.tsv", 1, **size) as (axis,):
        image = axis.imshow(z, "RdBu_r", vmin=-DARKEST_Z, vmax=DARKEST_Z, aspect="auto")
        axis.plot(*np.nonzero(confirmed)[::-1], "o", ms=5, color="black", mec="white")
        axis.set_xticks(range(len(traits)), map(short, traits), rotation=45, ha="right")
        axis.set_yticks(range(len(z)), map(short, loci["name"].iloc[:: len(traits)]))
        axis.figure.colorbar(image, ax=axis, label="z", extend="both")
