"""The arguments of every subcommand."""

import logging
import sys
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any

from snplearn import __version__
from snplearn.core.errors import InputError
from snplearn.core.paths import PRESETS
from snplearn.genotypes.files import FORMATS


def main() -> None:
    parser = _parser()
    # Snakemake's own options must reach it untouched and in order.
    is_run = sys.argv[1:2] == ["run"] and sys.argv[2:] not in (["-h"], ["--help"])
    options: dict[str, Any] = (
        {"command": "run", "arguments": sys.argv[2:]} if is_run else vars(parser.parse_args())
    )
    log = logging.getLogger("snplearn")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    try:
        import_module(f"snplearn.commands.{options.pop('command').replace('-', '_')}").main(
            **options
        )
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="snplearn", description="Machine learning on genotypes.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str) -> ArgumentParser:
        return commands.add_parser(name, help=text, description=text)

    init = command("init", "write a commented config.yaml for a new study")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.add_argument(
        "--preset",
        choices=sorted(path.stem for path in PRESETS.glob("*.yaml")),
        help="one paper's analyses",
    )
    init.add_argument("--genotypes", nargs="+", metavar="FILE", help=FORMATS)
    init.add_argument(
        "--build", help="GRCh37, GRCh38 or other; by default, what the genotypes show"
    )
    init.add_argument(
        "--phenotypes", type=Path, metavar="FILE", help="a table with a row per person or visit"
    )
    init.add_argument("--status", metavar="COLUMN", help="the column that says who is a case")
    init.add_argument("--case", metavar="VALUE", help="the status of a case")
    init.add_argument("--control", metavar="VALUE", help="the status of a control")

    run = command("run", "run the config.yaml of this folder on all cores")
    run.add_argument(
        "arguments",
        nargs="*",
        metavar="TARGET",
        help="check, qc, gwas, evaluate, discover, predict and so on; by default, all of the study",
    )
    run.add_argument("--demo", action="store_true", help="run the simulated demo")
    run.add_argument("--directory", "-d", metavar="DIR", help="the study's folder, if not this one")
    run.add_argument("--profile", metavar="NAME", help="slurm, or a Snakemake profile of your own")
    run.add_argument("--verbose", action="store_true", help="show Snakemake's log")
    run.epilog = "Any other option, such as --cores 4 or --dry-run, goes on to Snakemake."

    example = command("example", "write the simulated files that the tutorial uses")
    example.add_argument("folder", type=Path, metavar="DIR")

    predict = command("predict", "score new people with saved models")
    predict.add_argument("genotypes", nargs="+", metavar="GENOTYPES", help=FORMATS)
    predict.add_argument(
        "--models",
        type=Path,
        required=True,
        metavar="DIR",
        help="a run's or a trait's models folder, or one folder in it",
    )
    predict.add_argument(
        "--out",
        type=Path,
        default=Path("results/new_samples"),
        metavar="DIR",
        help="default: %(default)s",
    )
    predict.add_argument(
        "--consequences",
        action="append",
        metavar="FILE",
        help="the genotypes' own, if they lack them and a model has gene burdens; can be repeated",
    )
    predict.add_argument("--build", help="the genotypes' build; by default, what they show")
    predict.add_argument(
        "--chain", action="append", metavar="FILE", help="lifts them to the models' build"
    )
    predict.add_argument("--phenotypes", metavar="FILE", help="a table with a row per person")
    predict.add_argument(
        "--id", dest="id_column", metavar="COLUMN", help="of that table; default: IID"
    )
    predict.add_argument(
        "--apoe", metavar="COLUMN", help="its column of lab-typed APOE, such as e3/e4"
    )
    predict.add_argument("--age", metavar="COLUMN", help="its column of age now; default: age")
    predict.add_argument("--pedigree", metavar="FILE", help="their relatives, for risk by age")
    predict.add_argument("--incidence", metavar="TABLE", help="of a disease other than Alzheimer's")
    predict.add_argument(
        "--prevalence", metavar="SHARE", help="of the disease where these people come from"
    )
    predict.add_argument(
        "--min-overlap", metavar="SHARE", help="of a model's variance that must be found"
    )
    predict.add_argument(
        "--absent", choices=["missing", "reference"], help="what an absent variant counts as"
    )
    predict.add_argument("--threads", type=int, help="default: all cores")

    family = command(
        "family-risk",
        "the risk of onset from family history, APOE and a polygenic score; not a clinical test",
    )
    source = family.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "pedigree", nargs="?", metavar="PEDIGREE", help="a table with a row per relative"
    )
    source.add_argument(
        "--validate", dest="validation", metavar="TABLE", help="test the predictions in many people"
    )
    source.add_argument(
        "--serve", action="store_true", help="open the calculator as a page on this machine"
    )
    family.add_argument("--subject", metavar="ID", help="the person whose risk is wanted")
    family.add_argument(
        "--mode",
        choices=["default", "paper"],
        help="calibrated to population studies, or the published calculator",
    )
    family.add_argument("--e4-frequency", metavar="SHARE", help="in the population")
    family.add_argument(
        "--other-causes",
        metavar="SHARE",
        help="the chance that a relative's record says nothing",
    )
    family.add_argument(
        "--score-ratio", metavar="RATIO", help="the hazard ratio per SD of `polygenic`"
    )
    family.add_argument("--incidence", metavar="TABLE", help="of another disease, by age and sex")
    family.add_argument("--polygenic-sd", metavar="SD", help="of the inherited log hazard")
    family.add_argument(
        "--out",
        type=Path,
        default=Path("results/family_risk"),
        metavar="DIR",
        help="default: %(default)s",
    )
    family.add_argument(
        "--port", type=int, default=8642, help="default: %(default)s; 0 picks a free one"
    )
    return parser
