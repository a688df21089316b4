"""The page that sections write into. The template escapes every piece of text."""

import base64
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.axes import Axes

from snplearn.core.parallel import EVERYTHING, Shard
from snplearn.core.paths import RESOURCES
from snplearn.pages.style import GREYS, PALETTE, WIDTH, saved_figure

log = logging.getLogger(__name__)

MOST_ROWS = 500
MOST_COLOURED = 3  # curves


class Check(NamedTuple):
    topic: str
    text: str
    is_fine: bool


class _NotOurs(Exception):
    """Ends the drawing of a figure that another process saves."""


class _NoAxes(list[Axes]):
    def _refuse(self, *_: object) -> Any:
        raise _NotOurs

    __iter__ = __getitem__ = _refuse


@dataclass
class Page:
    figures: Path
    share: Shard = EVERYTHING  # of the figures, which it saves
    findings: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    sections: list[dict[str, Any]] = field(default_factory=list)
    in_appendix: bool = False  # where new sections go

    _colours: dict[str, str] = field(default_factory=dict)
    _turns: Iterator[int] = field(default_factory=count)

    def section(self, title: str) -> None:
        self.sections.append({"title": title, "blocks": [], "is_appendix": self.in_appendix})

    def heading(self, text: str) -> None:
        self._add("heading", text=text)

    def say(self, text: str) -> None:
        self._add("text", text=text)

    def link(self, text: str, address: str) -> None:
        self._add("link", text=text, address=address)

    def absent(self, text: str) -> None:
        """Say what to supply for an analysis that could not run."""
        self._add("absent", text=text)

    def colour_of(self, model: str) -> str:
        """A model has one colour in every figure."""
        return self._colours.setdefault(model, PALETTE[len(self._colours) % len(PALETTE)])

    def lines_of(self, models: list[str], best: str) -> dict[str, dict[str, Any]]:
        """The style of each model's curve. Of many, which would hide each other, the `best` stands out."""
        others = [model for model in models if model != best]
        styles: dict[str, dict[str, Any]] = {
            best: {
                "color": self.colour_of(best),
                "lw": 2.2,
                "zorder": 3,
                "label": best + " (best)" * bool(others),
            }
        }
        for model in others:
            own = {"color": self.colour_of(model), "lw": 1, "label": model}
            label = f"the {len(others):,} other models" if model == others[0] else None
            styles[model] = (
                own
                if len(models) <= MOST_COLOURED
                else {"color": GREYS[0], "lw": 0.8, "label": label}
            )
        return styles

    def table(
        self,
        table: pd.DataFrame,
        caption: str,
        source: str | None,
        names: dict[str, str] | None = None,
        links: dict[str, pd.Series[str]] | None = None,
    ) -> None:
        """`source` is the full table's path under results/. `names` picks columns and heads them.

        `links` gives, by heading, the address that each row's cell leads to.
        """
        if names:
            table = table[list(names)].rename(columns=names)
            table = table.mask(table.isin(["."])).dropna(axis=1, how="all")
        table = table.fillna(dict.fromkeys(table.select_dtypes("str"), ""))
        if len(table) > MOST_ROWS:
            caption += f" The first {MOST_ROWS:,} of {len(table):,} rows are shown."
        rows = [list(map(cell, row)) for row in table.head(MOST_ROWS).itertuples(index=False)]
        targets = pd.DataFrame(links).reindex(index=table.index, columns=table.columns).fillna("")
        numeric = [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]
        columns = list(zip(map(str, table.columns), numeric, strict=True))
        self._add(
            "table",
            columns=columns,
            rows=rows,
            links=targets.head(MOST_ROWS).to_numpy().tolist(),
            caption=caption,
            source=source,
        )

    @contextmanager
    def figure(
        self, name: str, caption: str, source: str, panels: int = 1, **layout: Any
    ) -> Iterator[list[Axes]]:
        """Yield the axes, then save figures/`name` and add it to the page."""
        with self.surviving(f"The figure {name}"):
            if next(self._turns) % self.share.total == self.share.number - 1:
                with saved_figure(self.figures / name, max(panels, 1), **layout) as axes:
                    yield axes
            else:
                with suppress(_NotOurs):
                    yield _NoAxes()
            inches = layout.get("width", WIDTH)
            self._add("figure", name=name, caption=caption, source=source, inches=inches)

    @contextmanager
    def surviving(self, part: str) -> Iterator[None]:
        """A fault in one part costs that part, and the page says so. A full disk still stops the step."""
        try:
            yield
        except OSError:
            raise
        except Exception:
            log.warning(self._lacks(part))
            log.debug("The cause:", exc_info=True)

    def _lacks(self, part: str) -> str:
        self.cautions.append(
            f"{part} could not be drawn. No table is affected, and the report's log has the cause."
        )
        return self.cautions[-1]

    def render(self, title: str, home: str | None = None) -> str:
        """`home` is the address of the page that compares the traits."""
        for section in self.sections:
            for block in [each for each in section["blocks"] if each["kind"] == "figure"]:
                if (path := self.figures / f"{block['name']}.png").exists():
                    block["image"] = base64.b64encode(path.read_bytes()).decode()
                else:
                    section["blocks"].remove(block)
                    self._lacks(f"The figure {block['name']}")
        templates = Environment(
            loader=FileSystemLoader(RESOURCES / "report"),
            autoescape=True,
            undefined=StrictUndefined,
        )
        return templates.get_template("report.html").render(title=title, home=home, page=self)

    def _add(self, kind: str, **content: Any) -> None:
        self.sections[-1]["blocks"].append({"kind": kind, **content})


def cell(value: Any) -> str:
    if pd.isna(value):
        return "NA"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        if 0 < abs(value) < 0.001:
            return f"{value:.1e}"
        return f"{value:.3f}" if abs(value) < 10 else f"{value:,.1f}"
    return str(value)
