"""snplearn init"""

import json
import re
from pathlib import Path

import pandas as pd

from snplearn.commands.proposals import MOST_STATUS_VALUES, Columns
from snplearn.core.errors import InputError, examples
from snplearn.core.paths import ROOT, portable
from snplearn.core.sheets import Sheet, read_sheet
from snplearn.genotypes.builds import BUILDS
from snplearn.genotypes.files import find_files
from snplearn.genotypes.survey import evident_build, list_samples, require_build
from snplearn.workflow.config import parse_config

# By key of config/config.yaml: its value, and a comment in place of the template's.
Filled = dict[str, tuple[object, str]]


def main(
    folder: Path,
    preset: str | None,
    genotypes: list[str] | None,
    build: str | None,
    phenotypes: Path | None,
    **status: str | None,
) -> None:
    path = folder / "config.yaml"
    if path.exists():
        raise InputError(f"{path} exists already. Edit it, or name another folder.")
    build = build and parse_config({"build": build}).build
    filled: Filled = {
        key: (value, "")
        for key, value in ({"preset": preset, "build": build} | status).items()
        if value
    }
    samples = pd.Series(dtype="str")
    if genotypes:
        paths = list(find_files(genotypes, "--genotypes").values())
        names = [str(portable(path.absolute(), folder)) for path in paths]
        filled["genotypes"] = names if len(names) > 1 else names[0], ""
        if not build:
            shown = next(filter(None, map(evident_build, paths)), None)
            build = shown and (shown if shown in BUILDS else "other")
            filled["build"] = (
                (build, f"the genotypes show {shown}")
                if build
                else ("GRCh38", "CHECK: the genotypes do not show it. GRCh37, GRCh38 or other")
            )
        require_build(paths, build or "other")
        samples = list_samples(paths, build or "other")["sample"]
    text = (ROOT / "config" / "config.yaml").read_text(encoding="utf-8")
    if phenotypes:
        sheet = read_sheet(phenotypes, None, "--phenotypes")
        columns = Columns(sheet, samples)
        filled = _from_table(sheet, columns, status["status"], folder) | filled
        if proposed := columns.traits(**status):
            text = re.sub(r"(?m)(^# traits:.*\n)(#   .*\n)+", lambda old: old[1] + proposed, text)
    for key, (value, comment) in filled.items():
        text = _set(text, key, value, comment)
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    blank = [key for key, (value, _) in filled.items() if value is None]
    todo = (
        f"Fill in {', '.join(blank)}, or take up the `traits` that it proposes"
        if blank
        else "Look it over"
        if genotypes and phenotypes
        else "Name your files in it"
    )
    where = f", in {folder}," * (folder != Path())
    print(f"Wrote {path}. {todo}; then{where} run `snplearn run check`.")


def _from_table(sheet: Sheet, columns: Columns, status: str | None, folder: Path) -> Filled:
    """The ID column is the one that matches the genotypes. Who is a case is never guessed."""
    few = "; ".join(
        f"{name!r} ({examples(values, MOST_STATUS_VALUES)})"
        for name, values in columns.statuses.items()
    )
    visit = (
        {"order": next(iter(columns.orders), "FILL_IN"), "take": "last"},
        "CHECK: the IDs repeat, so rows are taken as visits",
    )
    values = (
        f"one of {examples(sheet.column(status, '--status').value_counts().index, 12)}"
        if status
        else "a value of that column"
    )
    return {
        "file": (
            str(portable(sheet.path.absolute(), folder)),
            f"its columns: {examples(columns.names, 40)}",
        ),
        "id": (columns.id, ""),
        **({"visit": visit} if columns.has_visits else {}),
        "status": (None, f"perhaps {few}" if few else "the column that says who is a case"),
        "case": (None, values),
        "control": (None, values),
    }


def _set(text: str, key: str, value: object, comment: str) -> str:
    written = "" if value is None else f" {json.dumps(value, ensure_ascii=False)}"
    line = re.compile(rf"^( *)(?:# )?{key}:[^#\n]*?( +#.*)?$", re.MULTILINE)
    return line.sub(
        lambda old: f"{old[1]}{key}:{written}{f' # {comment}' if comment else old[2] or ''}",
        text,
        1,
    )
