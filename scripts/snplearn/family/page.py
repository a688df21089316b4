"""The calculator as a page on this machine alone. It keeps nothing that is entered."""

import logging
from datetime import date

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.serving import BaseWSGIServer, make_server

from snplearn.core.paths import RESOURCES
from snplearn.family import form
from snplearn.family.copies import Impossible
from snplearn.family.drawing import curves_drawing, pedigree_drawing
from snplearn.family.form import Answers
from snplearn.family.onset import FACTORS
from snplearn.family.risk import NOT_A_TEST, assess, in_100
from snplearn.family.settings import FamilySettings

LOOPBACK = "127.0.0.1"
_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'self'; "
    "connect-src 'self'; form-action 'none'; frame-ancestors 'none'"
)


def server(settings: FamilySettings, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    return make_server(LOOPBACK, port, create_app(settings), threaded=True)


def create_app(settings: FamilySettings) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=RESOURCES / "family")
    app.config.update(MAX_CONTENT_LENGTH=1 << 16, TRUSTED_HOSTS=[LOOPBACK, "localhost"])
    app.add_template_filter(in_100)
    settings = settings.model_copy(update={"subject": form.YOU})

    @app.get("/")
    def calculator() -> str:
        return render_template("calculator.html", form=form, factors=FACTORS, notice=NOT_A_TEST)

    @app.get("/calculator.js")
    def script() -> Response:
        return Response(
            (RESOURCES / "family/calculator.js").read_bytes(), mimetype="text/javascript"
        )

    @app.post("/estimate")
    def estimate() -> Response:
        """The `errors` by field, or else the `result`."""
        answers = Answers(request.form)
        if answers.errors:
            return jsonify(errors=answers.errors)
        try:
            result = assess(answers.pedigree(), settings)
        except Impossible as error:
            problem = "These APOE results cannot all be right, since a child has one form from each parent."
            return jsonify(errors={f"{name}_apoe": problem for name in error.names})
        today = date.today()
        shown = render_template(
            "result.html",
            result=result,
            answers=answers,
            factors=FACTORS,
            curves=curves_drawing(result.risk),
            family=pedigree_drawing(answers),
            is_paper=settings.mode == "paper",
            today=f"{today.day} {today:%B %Y}",
        )
        return jsonify(errors={}, result=shown)

    @app.after_request
    def private(response: Response) -> Response:
        response.headers.update({"Cache-Control": "no-store", "Content-Security-Policy": _POLICY})
        return response

    return app
