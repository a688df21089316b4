"""The folder that one job of a method writes, as KIND/METHOD/SNP_SET/SHARD: tables, and a ranking."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from snplearn.association.units import Ranking
from snplearn.core.arrays import Floats, Indices
from snplearn.methods.fitting import pooled
from snplearn.methods.running import Rankings
from snplearn.methods.saved import SavedModel, model_path
from snplearn.methods.view import Member, View
from snplearn.traits.roles import FINAL, VALIDATION

_RANKING = "ranking.units"  # a Parquet table of split, unit and importance


def save_job(
    folder: str | Path, tables: Mapping[str, pd.DataFrame], rankings: Rankings, depth: int = 0
) -> None:
    """`depth` is for a ranker whose jobs share out the variants: how many to keep of them all."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_parquet(Path(folder) / f"{name}.parquet")
    rows = [
        _rows(split, units, importance)
        for split, each in rankings.items()
        for units, importance in (
            (each.places[:, None], each.importance),
            (each.pairs, each.pair_importance),
        )
    ]
    if rows:
        pq.write_table(
            pa.concat_tables(rows).replace_schema_metadata({"depth": str(depth)}),
            Path(folder) / _RANKING,
        )


def _rows(split: int, units: Indices, importance: Floats) -> pa.Table:
    starts = np.arange(len(units) + 1, dtype=np.int32) * units.shape[1]
    listed = pa.ListArray.from_arrays(starts, units.ravel().astype(np.int64))
    return pa.table(
        {
            "split": np.full(len(units), split),
            "unit": listed,
            "importance": importance.astype(float),
        }
    )


def read_tables(folders: Sequence[str], name: str = "*") -> dict[str, pd.DataFrame]:
    """The tables that some jobs saved, joined by name."""
    parts = defaultdict(list)
    for folder in folders:
        for path in sorted(Path(folder).glob(f"{name}.parquet")):
            parts[path.stem].append(pd.read_parquet(path))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def read_scores(folders: Sequence[str]) -> pd.DataFrame:
    """model, snp_set, split, person, role and score, of validation and test people."""
    return read_tables(folders, "scores")["scores"]


def read_rankings(folders: Sequence[str], final: bool = False) -> Rankings:
    """Where jobs shared out a split's variants, theirs are merged. The `final` one has seen everyone."""
    parts, depth = defaultdict(list), 0
    for path in filter(Path.exists, (Path(folder) / _RANKING for folder in folders)):
        table = pq.ParquetFile(path).read()
        depth = int(table.schema.metadata[b"depth"])
        for split, ranking in _by_split(table):
            parts[split].append(ranking)
    return {
        split: each[0] if len(each) == 1 else _merged(each, depth)
        for split, each in sorted(parts.items())
        if final or split != FINAL
    }


def _by_split(table: pa.Table) -> Iterator[tuple[int, Ranking]]:
    units, splits, importance = (
        table["unit"].combine_chunks(),
        table["split"].to_numpy(),
        table["importance"].to_numpy(),
    )
    places, starts = units.values.to_numpy(), units.offsets.to_numpy()
    for split in np.unique(splits):
        alone, paired = (
            np.flatnonzero((splits == split) & (np.diff(starts) == size)) for size in (1, 2)
        )
        yield (
            int(split),
            Ranking(
                places[starts[alone]],
                importance[alone],
                places[starts[paired, None] + [0, 1]],
                importance[paired],
            ),
        )


def _merged(rankings: list[Ranking], depth: int) -> Ranking:
    places, importance = (
        np.concatenate([each.places for each in rankings]),
        np.concatenate([each.importance for each in rankings]),
    )
    return Ranking.by_importance(places, importance).head(depth)


def by_method(folders: Sequence[str], snp_set: str | None = None) -> dict[str, list[str]]:
    """Group jobs' folders by their method, keeping only those of one SNP set if it is given."""
    grouped = defaultdict(list)
    for folder in folders:
        method, own, _ = Path(folder).parts[-3:]
        if snp_set in (None, own):
            grouped[method].append(folder)
    return dict(grouped)


def with_members(views: list[View], folders: Mapping[str, Sequence[str]]) -> list[View]:
    """Give each view the models that its method builds on, with their scores of people whom they held out."""
    for name, own in folders.items():
        scores, names = read_scores(own), pd.Index(views[0].names)
        validation = scores[scores["role"] == VALIDATION].groupby("split")
        for index, view in enumerate(views):
            model = SavedModel.load(
                next(filter(Path.exists, (model_path(Path(each), view.split) for each in own)))
            )
            rows = pooled(scores) if view.split == FINAL else validation.get_group(view.split)
            member = Member(model, names.get_indexer(model.variants), rows["score"].to_numpy())
            views[index] = replace(view, members=view.members | {name: member})
    return views
