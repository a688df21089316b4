"""The calculator as a page on this machine alone. It keeps nothing that is entered."""

import base64
import io
import logging
import threading
from collections.abc import Mapping
from typing import Any

import pandas as pd
from flask import Flask, Response, render_template, request
from werkzeug.serving import BaseWSGIServer, make_server

from snplearn.core.errors import InputError
from snplearn.core.paths import RESOURCES
from snplearn.family import figures
from snplearn.family.onset import FACTORS
from snplearn.family.pedigree import parse_pedigree
from snplearn.family.risk import CURVES, NOT_A_TEST, assess, percent
from snplearn.family.settings import FamilySettings
from snplearn.genotypes.apoe import COMMON_GENOTYPES
from snplearn.pages.style import styled_figure

LOOPBACK = "127.0.0.1"
MOST_SIBLINGS = 20
AGES_LISTED = [65, 75, 85, 95]
# Each relative's label and parents.
RELATIVES = {
    "father": ("Father", "fathers_father", "fathers_mother"),
    "mother": ("Mother", "mothers_father", "mothers_mother"),
    "fathers_father": ("Father's father", "", ""),
    "fathers_mother": ("Father's mother", "", ""),
    "mothers_father": ("Mother's father", "", ""),
    "mothers_mother": ("Mother's mother", "", ""),
}
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_DRAWING = threading.Lock()  # matplotlib's style is global


class FieldError(InputError):
    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def server(settings: FamilySettings, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    return make_server(LOOPBACK, port, create_app(settings), threaded=True)


def create_app(settings: FamilySettings) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=RESOURCES / "family")
    app.config.update(MAX_CONTENT_LENGTH=1 << 16, TRUSTED_HOSTS=[LOOPBACK, "localhost"])

    @app.route("/", methods=["GET", "POST"])
    def calculator() -> Response:
        form, adding = request.form, "add_sibling" in request.form
        count = min(
            sum(f"sibling{n + 1}_age" in form for n in range(MOST_SIBLINGS)) + adding, MOST_SIBLINGS
        )
        siblings = {
            f"sibling{n}": (f"Brother or sister {n}", "father", "mother")
            for n in range(1, count + 1)
        }
        shown: dict[str, Any] = {"focus": f"sibling{count}_affected" if adding else None}
        if request.method == "POST" and not adding:
            try:
                shown["result"] = _result(form, RELATIVES | siblings, settings)
            except FieldError as error:
                shown |= {"error": str(error), "focus": error.field}
        page = render_template(
            "calculator.html",
            form=form,
            relatives=RELATIVES,
            siblings=siblings,
            room=count < MOST_SIBLINGS,
            factors=FACTORS,
            genotypes=COMMON_GENOTYPES,
            notice=NOT_A_TEST,
            **shown,
        )
        return Response(
            page, headers={"Cache-Control": "no-store", "Content-Security-Policy": _POLICY}
        )

    return app


def _result(
    form: Mapping[str, str], relatives: dict[str, tuple[str, str, str]], settings: FamilySettings
) -> dict[str, Any]:
    family = {"you": ("You", "father", "mother")} | relatives
    names, entered = list(family), ["affected", "age", "apoe", *FACTORS]
    form = {
        key: text
        for key, text in form.items()
        if key.startswith("you_") or key.endswith(("_affected", "_age"))
    }
    cells = pd.DataFrame(
        {"person": name, "father": father, "mother": mother}
        | {column: form.get(f"{name}_{column}", "").strip() for column in entered}
        for name, (_, father, mother) in family.items()
    )
    cells.loc[0, "affected"] = "no"

    def fault(row: int, column: str, problem: str) -> FieldError:
        return FieldError(f"{names[row]}_{column}", f"{family[names[row]][0]}: {problem}")

    pedigree = parse_pedigree(cells, fault, "The form")
    people = pedigree.people
    for row in people.index[people["age"].isna() & (people["affected"] == 0)]:
        raise fault(
            row, "age", "enter an age." if row == 0 else 'enter an age, or choose "Don\'t know".'
        )
    for row in people.index[people["age"].notna() & people["affected"].isna()]:
        raise fault(row, "affected", "say whether they had Alzheimer's disease, or clear the age.")
    result, image = assess(pedigree, settings.model_copy(update={"subject": "you"})), io.BytesIO()
    with _DRAWING, styled_figure(1, width=3.7, height=2.9) as (axis,):
        figures.draw_curves(axis, result.risk)
        axis.figure.canvas.print_figure(image, format="png", dpi=200)
    listed = result.risk[result.risk["age"].isin(AGES_LISTED) & (result.risk["population"] > 0)]
    return {
        "sentences": [text for text in result.sentences if text != NOT_A_TEST],
        "image": base64.b64encode(image.getvalue()).decode(),
        "curves": list(CURVES.values()),
        "rows": [(age, *map(percent, risks)) for age, *risks in listed.itertuples(index=False)],
    }
