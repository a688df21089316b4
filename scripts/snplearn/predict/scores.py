"""Score a new cohort with every saved model."""

import logging
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from snplearn.core.arrays import MISSING, Calls, Floats, Indices
from snplearn.core.errors import InputError, examples
from snplearn.core.parallel import parallel, spans
from snplearn.genotypes.alleles import describe_overlap, match_alleles
from snplearn.genotypes.linear_scores import linear_scores
from snplearn.genotypes.matrix import Genotypes, InMemory
from snplearn.genotypes.sites import parse_names
from snplearn.methods.saved import SavedModel
from snplearn.methods.spec import method_named
from snplearn.predict.new_cohort import NewCohort
from snplearn.predict.reference import Reference
from snplearn.predict.settings import PredictSettings
from snplearn.traits.kinds import KINDS
from snplearn.traits.roles import FINAL
from snplearn.traits.trait import beside_score

log = logging.getLogger(__name__)

PEOPLE_AT_ONCE = 16_384
# A file that leaves out reference calls need only hold this much of `min_overlap`.
SPARSE_FILE_SHARE = 0.2
KEYS = ["model", "snp_set"]
BURDEN = "gene burden"


@dataclass(frozen=True)
class Matched:
    """The study's variants in a new cohort."""

    table: pd.DataFrame  # from `match_alleles`, indexed by variant
    genotypes: Genotypes

    @classmethod
    def in_cohort(cls, cohort: NewCohort, lists: list[list[str]], absent: str) -> "Matched":
        distinct = [names for index, names in enumerate(lists) if names not in lists[:index]]
        wanted = pd.concat(pd.Series(names, dtype="str") for names in distinct).drop_duplicates()
        table = match_alleles(wanted, cohort.variants["variant"])
        return cls(
            table.set_index("variant"),
            cohort.aligned(table, 0 if absent == "reference" else MISSING),
        )

    def with_burdens(self, names: list[str], calls: Calls) -> "Matched":
        counted = (calls != MISSING).all(axis=1)
        outcomes = np.where(counted, BURDEN, f"{BURDEN}, with no annotation")
        rows = pd.DataFrame(
            {"row": -1, "flip": False, "outcome": outcomes, "matched": counted}, names
        )
        table = pd.concat([self.table, rows]).rename_axis("variant")
        return Matched(table, self.genotypes.followed_by(InMemory(calls)))

    def rows_of(self, names: list[str]) -> Indices:
        rows: Indices = self.table.index.get_indexer(pd.Index(names, dtype="str"))
        return rows

    def found(self, rows: Indices) -> pd.DataFrame:
        return self.table.iloc[rows]


class Applied(NamedTuple):
    model: SavedModel
    rows: Indices  # of its variants, among the matched
    outside_rows: Indices

    @property
    def key(self) -> tuple[str, str]:
        return self.model.model, self.model.snp_set

    @property
    def all_rows(self) -> Indices:
        return np.concatenate([self.rows, self.outside_rows])


class Sum(NamedTuple):
    """A linear part of a model's score."""

    model: int
    rows: Indices
    effects: Floats
    mean: Floats


def predict(
    models: list[SavedModel],
    reference: Reference | None,
    cohort: NewCohort,
    matched: Matched,
    settings: PredictSettings,
    threads: int,
) -> dict[str, pd.DataFrame]:
    """predictions, predictions_by_split, samples, variants and overlap."""
    applied = [
        Applied(
            each,
            matched.rows_of(each.variants),
            matched.rows_of(each.outside.variants if each.outside else []),
        )
        for each in models
    ]
    overlap = _overlap(applied, matched, cohort, settings)
    usable = set(overlap.loc[overlap["scored"], KEYS].itertuples(index=False, name=None))
    scored = [each for each in applied if each.key in usable]
    samples = cohort.samples[["sample"]]
    scores, by_split, averaged = _scores(scored, matched.genotypes, threads), [], []
    for key in dict.fromkeys(each.key for each in scored):
        own = [index for index, each in enumerate(scored) if each.key == key]
        splits = [index for index in own if scored[index].model.split != FINAL]
        # Format 1 has no final model, so the mean of its splits stands in.
        chosen = [index for index in own if index not in splits] or splits
        named = samples.assign(model=key[0], snp_set=key[1])
        columns = _averaged(
            [scored[index].model for index in chosen],
            scores[chosen],
            reference,
            settings.prevalence,
        )
        averaged.append(named[[*KEYS, "sample"]].assign(**columns))
        by_split += [
            named.assign(split=scored[index].model.split)[[*KEYS, "split", "sample"]].assign(
                score=scores[index], **beside_score(KINDS[models[0].kind], scores[index])
            )
            for index in splits
        ]
    means = pd.concat(averaged)
    if reference is None:
        log.warning("With no study.safetensors beside the models, there are no percentiles or PCs.")
    else:
        markers = matched.rows_of(reference.markers)
        found = matched.found(markers)["matched"].to_numpy() | (settings.absent == "reference")
        samples = samples.join(reference.ancestry(matched.genotypes.take(markers), found, threads))
        means = means.merge(samples[["sample", "outside_ancestry"]], how="left")
        if outside := samples["outside_ancestry"].sum():
            log.warning(
                f"{outside:,} people lie outside the study's ancestry. Do not rely on their scores."
            )
    used = matched.found(np.unique(np.concatenate([each.all_rows for each in applied])))
    log.info(f"Of the models' variants, the new files have {describe_overlap(used)}.")
    return {
        "predictions": means,
        "predictions_by_split": pd.concat(by_split),
        "samples": samples,
        "variants": used[["matched", "outcome"]].reset_index(),
        "overlap": overlap,
    }


def _overlap(
    applied: list[Applied], matched: Matched, cohort: NewCohort, settings: PredictSettings
) -> pd.DataFrame:
    """Each model's variants over its splits, how many were found, and whether that is enough."""
    found = matched.table["matched"].to_numpy()
    is_variant = ~matched.table["outcome"].str.startswith(BURDEN).to_numpy()
    used = {each.key: np.zeros(len(found), bool) for each in applied}
    for each in applied:
        used[each.key][each.all_rows] = is_variant[each.all_rows]
    table = pd.DataFrame(
        [(*key, each.sum(), found[each].sum()) for key, each in used.items()],
        columns=[*KEYS, "variants", "matched"],
    )
    least = settings.min_overlap * (SPARSE_FILE_SHARE if settings.absent == "reference" else 1)
    table["share"] = (table["matched"] / table["variants"]).fillna(1)
    table["scored"] = table["share"] >= least
    for model, snp_set, share in table.loc[~table["scored"], [*KEYS, "share"]].to_numpy():
        if not table.groupby("snp_set")["scored"].all().any():
            own = matched.table[used[model, snp_set]]
            raise InputError(
                f"Too few variants are found for {model} on {snp_set}: the new files have "
                f"{describe_overlap(own)}. The least is {least:.0%} (predict.min_overlap). "
                + _likely_cause(own, cohort, applied[0].model.build)
            )
        log.warning(
            f"{model} on {snp_set} is not scored: only {share:.0%} of its variants are found."
        )
    return table


def _likely_cause(own: pd.DataFrame, cohort: NewCohort, build: str) -> str:
    chrom = parse_names(own.index.to_series())["chrom"]
    lacking = ~chrom.isin(parse_names(cohort.variants["variant"])["chrom"].unique()).to_numpy()
    causes = {
        "chromosome": f"an absent chromosome ({examples(chrom[lacking].unique()) or 'none is'})",
        "build": f"another genome build than the models' {build}",
        "array": "an unimputed array (impute it, or train on a SNP set with `include: [new_samples]`)",
    }
    likeliest = "build" if own["matched"][~lacking].mean() < 0.02 else "array"
    if lacking.sum() > (~own["matched"]).sum() / 2:
        likeliest = "chromosome"
    return f"The likely cause is {causes.pop(likeliest)}; or else {', or '.join(causes.values())}."


def _scores(applied: list[Applied], genotypes: Genotypes, threads: int) -> Floats:
    """(models, people)."""

    def score(each: Applied) -> Floats:
        own, everyone = genotypes.take(each.rows), np.arange(genotypes.sample_count)
        return np.concatenate(
            [
                each.model.score(own.for_people(everyone[span]))
                for span in spans(len(everyone), PEOPLE_AT_ONCE)
            ]
        )

    scores = np.zeros((len(applied), genotypes.sample_count))
    is_linear = np.array([_is_linear(each.model) for each in applied])
    if others := list(compress(applied, ~is_linear)):
        scores[~is_linear] = list(parallel(score, others, threads, "scoring"))
    sums = []
    for index, (model, rows, outside_rows) in enumerate(applied):
        if is_linear[index]:
            scores[index] = model.weights["intercept"]
            sums.append(Sum(index, rows, model.weights["effects"], model.weights["mean"]))
        if model.outside:
            sums.append(Sum(index, outside_rows, model.outside.weighted, model.outside.mean))
    if sums:
        np.add.at(scores, [each.model for each in sums], _in_one_pass(sums, genotypes, threads))
    return scores


def _is_linear(model: SavedModel) -> bool:
    fits = method_named(model.method).fits
    return bool(fits and fits.linear)


def _in_one_pass(sums: list[Sum], genotypes: Genotypes, threads: int) -> Floats:
    used = np.unique(np.concatenate([each.rows for each in sums]))
    effects, means = np.zeros((2, len(sums), len(used)), np.float32)
    for index, each in enumerate(sums):
        own = np.searchsorted(used, each.rows)
        effects[index, own], means[index, own] = each.effects, each.mean
    return linear_scores(genotypes.take(used), effects, means, threads)


def _averaged(
    splits: list[SavedModel], scores: Floats, reference: Reference | None, prevalence: float
) -> dict[str, Any]:
    kind = KINDS[splits[0].kind]
    columns = {
        "score": scores.mean(axis=0),
        **{name: each.mean(axis=0) for name, each in beside_score(kind, scores).items()},
        "percentile": reference.percentiles(splits, scores) if reference else np.nan,
    }
    if not kind.has_cases:
        return columns
    shares = np.array([[reference.case_share(model) if reference else np.nan] for model in splits])
    return columns | {
        "prevalence": prevalence,
        "probability_at_prevalence": expit(scores - logit(shares) + logit(prevalence)).mean(axis=0),
    }
