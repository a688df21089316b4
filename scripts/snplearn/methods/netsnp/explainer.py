"""netSNP (Monk et al. 2021): how far a variant's genotype moves a network's output."""

import numpy as np
import pandas as pd

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices
from snplearn.core.parallel import spans
from snplearn.genotypes import apoe
from snplearn.methods.netsnp.networks import TargetTrainer
from snplearn.methods.netsnp.settings import NetsnpSettings
from snplearn.methods.results import Explanation
from snplearn.methods.view import View

FREQUENCY_BINS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.25]  # of the minor allele
VARIANTS_AT_ONCE = 512
SPREADS_SHOWN = 3


def explain(view: View, settings: NetsnpSettings) -> Explanation:
    """One split's tables. Importance is |DIF| times the standard deviation of the dosage."""
    trainer = TargetTrainer(view, settings)
    chance = _random_targets(view, settings.random_targets)
    table = trainer.shifts(np.union1d(view.places, chance))
    frequency = view.variants["frequency"].to_numpy()[table["place"]]
    to_minor = np.where(frequency <= 0.5, 1, -1)
    table["minor_dif"] = table["dif"] * to_minor
    bins = pd.Series(_frequency_bin(frequency))
    band = table["minor_dif"].where(table["place"].isin(chance)).groupby(bins)
    low, high = (band.transform("quantile", share) * to_minor for share in (0.025, 0.975))
    table["band_low"], table["band_high"] = np.minimum(low, high), np.maximum(low, high)
    targets = table[table["place"].isin(view.places)]
    importance = Ranking.by_importance(
        targets["place"].to_numpy(), (targets["dif"].abs() * targets["sd"]).to_numpy()
    )
    tables = {
        "targets": targets,
        "apoe": _apoe_genotypes(view, trainer),
        "spread": trainer.spread(importance.places[:SPREADS_SHOWN]),
    }
    return Explanation(tables, importance, _burdens(view, targets))


def _frequency_bin(frequency: Floats) -> Indices:
    return np.digitize(np.minimum(frequency, 1 - frequency), FREQUENCY_BINS)


def _random_targets(view: View, per_bin: int) -> Indices:
    """Variants drawn blind to their rank, from each frequency bin that holds a target."""
    frequency = view.variants["frequency"].to_numpy()
    set_bins = _frequency_bin(frequency[view.snp_set])
    drawn = [
        view.random("band", int(index)).permutation(view.snp_set[set_bins == index])[:per_bin]
        for index in np.unique(_frequency_bin(frequency[view.places]))
    ]
    return np.concatenate(drawn)


def _burdens(view: View, targets: pd.DataFrame) -> pd.DataFrame:
    """Per test person: how many risk and protective minor alleles they carry, and their DIF."""
    beyond = (targets["dif"] < targets["band_low"]) | (targets["dif"] > targets["band_high"])
    groups = {"": beyond.to_numpy()}
    if (
        "known_locus" in view.variants
        and view.variants["known_locus"].iloc[view.snp_set].notna().any()
    ):
        groups["known_"] = view.variants["known_locus"].notna().to_numpy()[targets["place"]]
    dif = targets["minor_dif"].to_numpy()
    weights = pd.DataFrame(
        {
            f"{prefix}{name}_{measure}": chosen * (sign * dif > 0) * weight
            for prefix, chosen in groups.items()
            for name, sign in (("risk", 1), ("protective", -1))
            for measure, weight in (("count", 1.0), ("weighted", np.abs(dif)))
        }
    )
    used = weights.any(axis=1).to_numpy()
    places, weights = targets["place"].to_numpy()[used], weights[used]
    genotypes = view.genotypes.take(places).for_people(view.test)
    major = np.where(view.variants["frequency"].to_numpy()[places] <= 0.5, 0, 2)[:, None]
    total = np.zeros((len(view.test), weights.shape[1]))
    for span in spans(len(places), VARIANTS_AT_ONCE):
        calls = genotypes.calls(span)
        total += ((calls >= 0) & (calls != major[span])).T @ weights.to_numpy()[span]
    return pd.DataFrame(total, columns=weights.columns).assign(person=view.test)


def _apoe_genotypes(view: View, trainer: TargetTrainer) -> pd.DataFrame:
    """Test people's classifier values as each APOE genotype in turn, and as they really are."""
    markers = apoe.markers_in(view.variants.iloc[view.snp_set])
    if len(markers) < len(apoe.MARKERS):
        return pd.DataFrame({"person": [], "genotype": pd.Series(dtype="str"), "cv": []})
    # Neighbours in LD would keep telling the network each person's real genotype.
    neighbours = apoe.in_region(view.variants)[trainer.top]
    places = np.r_[markers.index, trainer.top[~neighbours]]
    network = trainer.train(places, "apoe")
    values = view.genotypes.take(places).for_people(view.test).exact()
    tables = [pd.DataFrame({"person": view.test, "genotype": "own", "cv": network.cv(values)})]
    for genotype in apoe.COMMON_GENOTYPES:
        copies = np.array(apoe.GENOTYPES[genotype])[markers["marker"].map(apoe.MARKERS.index)]
        values[:2] = np.where(markers["alt_is_marker"], copies, 2 - copies)[:, None]
        tables.append(tables[0].assign(genotype=genotype, cv=network.cv(values)))
    return pd.concat(tables)


def summarise(
    tables: dict[str, pd.DataFrame], variants: pd.DataFrame, samples: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The tables that users read, from those of every split."""
    by_variant = tables["targets"].groupby("place")
    means = by_variant[["nat", "ref", "alt", "dif", "band_low", "band_high"]].mean()
    facts = variants.loc[means.index]
    scores = pd.concat([facts[["variant"]], means], axis=1).assign(
        outside_band=(means["dif"] < means["band_low"]) | (means["dif"] > means["band_high"]),
        importance=means["dif"].abs() * by_variant["sd"].mean(),
        splits=by_variant.size(),
        frequency=facts["frequency"],
        minor_allele=np.where(facts["frequency"] <= 0.5, "alt", "ref"),
        **facts.reindex(columns=["id", "gene", "known_locus"]).astype("str"),
    )
    spread = tables["spread"].assign(
        variant=variants["variant"].to_numpy()[tables["spread"]["place"]]
    )
    assigned = tables["apoe"].groupby(["genotype", "person"], as_index=False)["cv"].mean()
    own = assigned["genotype"] == "own"
    assigned["kind"] = np.where(own, "true carriers", "assigned")
    assigned.loc[own, "genotype"] = samples["apoe"].to_numpy()[assigned["person"][own].astype(int)]
    return {
        "netsnp": scores.sort_values("importance", ascending=False, kind="stable"),
        "netsnp_spread": _distributions(spread, ["variant", "genotype"]),
        "netsnp_apoe": _distributions(assigned, ["genotype", "kind"]),
    }


def _distributions(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    groups = table.groupby(keys)["cv"]
    quantiles = {
        f"q{percent:02d}": groups.quantile(percent / 100) for percent in (5, 25, 50, 75, 95)
    }
    return pd.DataFrame({"n": groups.size(), "mean": groups.mean(), **quantiles}).reset_index()
