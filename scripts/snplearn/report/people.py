"""Who and what was studied: QC, cohorts and ancestry."""

import numpy as np
import pandas as pd

from snplearn.core.seeds import stream
from snplearn.genotypes import apoe
from snplearn.pages.page import Page
from snplearn.pages.style import CASE, CONTROL, legend, short
from snplearn.pages.wording import FEWEST_NAMED, listed, natural_order, shared_labels, some_of
from snplearn.report.results import Results
from snplearn.samples.ancestry import outlying
from snplearn.samples.losses import (
    LARGE_SHARE,
    selective_typing,
)
from snplearn.stats.roc import auc
from snplearn.traits.reading import OTHER_STATUS
from snplearn.traits.roles import DROPPED_COHORT, FIT, RELATED_TO_TEST, TEST, VALIDATION

STRONG_COVARIATE_AUC = 0.7
MOST_COHORTS_DRAWN = 40
MOST_DISAGREEMENT = 0.05


def describe_study(page: Page, results: Results) -> None:
    page.section("Who and what was studied?")
    _dropped(page, results)
    _relatives(page, results)
    _apoe(page, results)
    _cohorts(page, results)
    _ancestry(page, results)
    _covariates(page, results)
    _train_against_test(page, results)


def _dropped(page: Page, results: Results) -> None:
    trait = results.trait
    page.say(
        f"{trait.described.replace(' and', ',')} and {results['variant_qc']['kept'].sum():,} "
        "variants passed quality control."
    )
    page.cautions += filter(None, [selective_typing(results.qc)])
    for name, noun in (("sample_qc", "People"), ("variant_qc", "Variants")):
        reasons = results[name]["reason"].astype("str").fillna("kept")
        # Such a reason quotes a cell, and what few people have in a cell may be a note on a person.
        private = reasons.str.endswith(OTHER_STATUS) & (
            reasons.map(reasons.value_counts()) < FEWEST_NAMED
        )
        counts = reasons.mask(private, f"status {OTHER_STATUS}").value_counts()
        table = counts.rename_axis("Outcome").reset_index(name=noun)
        page.table(table, f"{noun} kept, and dropped by reason.", results.source(name))


def _relatives(page: Page, results: Results) -> None:
    threshold, note = results.kinship.threshold, results.kinship.note
    if note:
        page.say(note)
    if set_aside := int((~results.participants.samples["unrelated"]).sum()):
        page.say(
            f"So that no two are relatives, at kinship above {threshold:.3g}, {set_aside:,} people are "
            f"left out of the {results.kind.measure_label}'s intervals and of held-out tests"
            + (", and of the GWAS." if results.association.kind == "plain" else ".")
        )


def _apoe(page: Page, results: Results) -> None:
    if results.config.build == "other":
        return
    samples = results.participants.samples
    found = apoe.markers_in(results["variants"])["marker"].tolist()
    label, genotypes = results.apoe_groups
    needed = apoe.MARKERS[
        : 1 if "typed_apoe" in results else None
    ]  # a lab may give the count of e4 alone
    if absent := [marker for marker in needed if marker not in found]:
        page.cautions.insert(
            0,
            f"APOE cannot be typed, because the genotypes lack {' and '.join(absent)}. It is the "
            "largest genetic risk for Alzheimer's disease, so predictions of that will be weaker.",
        )
        return
    if "typed_apoe" in results:
        typed = results["typed_apoe"]
        text = (
            f"{typed['typed'].count():,} people have a lab-typed APOE genotype, which fills in the "
            "variants that define it."
        )
        if disagreeing := typed["disagree"].sum():
            text += f" In {disagreeing:,} it disagrees with the calls, and replaces them."
        page.say(text)
        if disagreeing > MOST_DISAGREEMENT * typed["typed"].count():
            page.cautions.insert(0, f"{text} So many may mean that samples were mixed up.")
    if (called := samples["apoe" if len(found) > 1 else "e4"].notna().mean()) < 1 - LARGE_SHARE:
        page.cautions.insert(
            0, f"APOE is poorly called: only {called:.0%} of people have a genotype."
        )
    groups = pd.DataFrame(results.trait.groups).rename(columns=str.capitalize)
    counts = groups.groupby(genotypes.fillna("rare or no call").rename(label)).sum().reset_index()
    page.table(counts, "APOE genotypes.", results.source("sample_qc"))


def _cohorts(page: Page, results: Results) -> None:
    samples, roles = results.participants.samples, results.participants.roles
    trains = np.isin(roles, [FIT, VALIDATION]).mean(axis=0)
    groups = pd.DataFrame(results.trait.groups)
    counts = groups.join(groups.mul(trains, axis=0).add_prefix("training_")).assign(
        dropped=roles[0] == DROPPED_COHORT
    )
    if dropped := int(counts["dropped"].sum()):
        page.cautions.append(
            f"{dropped:,} people in {samples.loc[counts['dropped'], 'cohort'].nunique():,} cohorts "
            "are not used, "
            "because their cohort is too small or too one-sided to balance."
        )
    if (related := np.mean(roles == RELATED_TO_TEST)) > LARGE_SHARE:
        page.cautions.append(
            f"{related:.0%} of people do not train, because they are related to a test person."
        )
    counts = counts.groupby(shared_labels(samples["cohort"])).sum()
    drawn = counts.loc[counts[list(groups)].sum(axis=1).nlargest(MOST_COHORTS_DRAWN).index]
    drawn = drawn.sort_index(key=natural_order)
    caption = (
        f"{listed(list(groups)).capitalize()} per cohort, and how many of them train in an average "
        "split."
    ) + some_of(len(drawn), len(counts), "largest cohorts")
    if "cohort" in results.adjusted_for:
        caption += (
            f" Where {results.kind.noun} differs between cohorts, a model could learn the cohort "
            "in its place, so cohort is adjusted for."
        )
    height = 1.3 + 0.25 * len(drawn)
    with page.figure(
        "cohort_balance", caption, "splits.tsv", 2, height=height, sharex=True, sharey=True
    ) as axes:
        rows = np.arange(len(drawn))
        for axis, prefix, title in zip(
            axes, ("", "training_"), ("After QC", "In training"), strict=True
        ):
            for shift, name, shade in zip((-0.2, 0.2), groups, (CASE, CONTROL), strict=False):
                axis.barh(
                    rows + shift * (groups.shape[1] - 1),
                    drawn[prefix + name],
                    0.4,
                    color=shade,
                    label=name,
                )
            axis.set(title=title, xlabel="People")
        axes[0].set_yticks(rows, map(short, drawn.index))
        axes[0].invert_yaxis()
        legend(axes[0])


def _ancestry(page: Page, results: Results) -> None:
    pcs = results.pcs
    if "PC2" not in pcs:
        if results.config.pcs and "PC1" not in pcs:
            page.cautions.append(
                "No principal components were computed, because the variants cover one region, "
                "or they or the people are too few. Ancestry is not adjusted for."
            )
        return
    caption = (
        "The first two principal components (PCs), which are the main axes along which "
        "people's genotypes differ. "
        "Separate clouds are ancestries. If one colour crowds into "
        f"one, ancestry predicts {results.kind.noun}; the adjusted {results.kind.measure_label} removes that."
    )
    if far := outlying(pcs.to_numpy()).sum():
        caption += f" {far:,} people lie far from the rest; `qc.drop_ancestry_outliers` removes such people."
    order = stream("ancestry").permutation(len(pcs))  # so that neither class hides the other
    colour = np.where(results.trait.is_high, CASE, CONTROL)[order]
    with page.figure("ancestry", caption, results.source("pcs"), height=3.6) as (axis,):
        axis.scatter(
            pcs["PC1"][order], pcs["PC2"][order], 6, colour, alpha=0.5, lw=0, rasterized=True
        )
        for name, shade in zip(results.kind.high_and_low, (CASE, CONTROL), strict=True):
            axis.scatter([], [], 20, shade, label=name)
        axis.set(xlabel="PC1", ylabel="PC2")
        legend(axis)


def _covariates(page: Page, results: Results) -> None:
    if not results.kind.has_cases:
        return
    status = results.participants.samples["status"]
    for name, values in results["covariates"].items():
        known = values.notna()
        if not pd.api.types.is_numeric_dtype(values):
            values = status.groupby(values).transform("mean")
        strength = 0.5 + abs(auc(values[known].to_numpy(), status[known].to_numpy() == 1) - 0.5)
        if strength > STRONG_COVARIATE_AUC:
            page.cautions.append(
                f"The covariate {name} alone predicts status with an AUC of {strength:.2f}. If that "
                "comes from how people were recruited, as when controls were chosen for being old, "
                "adjusting for it can distort genetic effects."
            )


def _train_against_test(page: Page, results: Results) -> None:
    participants = results.participants
    groups = {
        "Cohort": participants.samples[["cohort"]],
        "Sex": participants.samples[["sex"]],
        "PCs": results.pcs,
    }
    groups |= {
        f"Covariate {name}": values.to_frame() for name, values in results["covariates"].items()
    }
    sides = [
        side / side.sum(axis=1, keepdims=True)
        for side in (np.isin(participants.roles, [FIT, VALIDATION]), participants.roles == TEST)
    ]
    rows = []
    for name, columns in groups.items():
        values = (
            pd.get_dummies(columns, dtype=float)
            if columns.notna().any(axis=None)
            else columns.iloc[:, :0]
        )
        values = ((values - values.mean()) / values.std()).dropna(axis=1, how="all").fillna(0)
        if values.shape[1]:
            rows.append(
                (name, np.abs((sides[0] - sides[1]) @ values.to_numpy()).max(axis=1).mean())
            )
    if rows:
        caption = (
            "How far training and test people differ, in standard deviations, in an average split. "
            "Under about 0.1 they are alike."
        )
        page.table(pd.DataFrame(rows, columns=["In", "Largest difference"]), caption, "splits.tsv")
