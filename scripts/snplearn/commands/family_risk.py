"""snplearn family-risk"""

from pathlib import Path

from snplearn.core.errors import InputError
from snplearn.family.run import write_risk, write_validation
from snplearn.workflow.config import parse_config


def main(serve: bool, port: int, out: Path, **given: str | None) -> None:
    settings = parse_config({"family_risk": given}).family_risk
    if table := settings.pedigree or settings.validation:
        print((write_risk if settings.pedigree else write_validation)(table, settings, out))
        print(f"The tables and the figure are in {out}.")
        return
    from snplearn.family.page import LOOPBACK, server  # spares the others Flask's start-up

    if settings.incidence:
        raise InputError("The page is for Alzheimer's disease. Use --incidence with a pedigree.")
    if not 0 <= port < 1 << 16:
        raise InputError("--port must be from 0 to 65535.")
    running = server(settings, port)
    print(
        f"The calculator is at http://{LOOPBACK}:{running.server_port}/ (Ctrl-C stops it).",
        flush=True,
    )
    running.serve_forever()
