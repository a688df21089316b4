"""The whole config: each package's section, and one for each method and side analysis."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    PlainValidator,
    PrivateAttr,
    ValidationError,
    WithJsonSchema,
    create_model,
)
from pydantic_core import ErrorDetails

from snplearn.annotation.settings import AnnotationSettings, GeneTestSettings, SnpSet
from snplearn.association.settings import AssociationSettings
from snplearn.core.errors import InputError
from snplearn.core.paths import BY_TRAIT, PRESETS, RESULTS
from snplearn.core.settings import (
    AnyCase,
    Build,
    Count,
    Distinct,
    Name,
    OneOrMore,
    Positive,
    Section,
    Text,
    Whole,
    setting,
)
from snplearn.discovery.settings import DiscoverSettings, InteractionSettings
from snplearn.family.settings import FamilySettings
from snplearn.genotypes.files import FORMATS
from snplearn.genotypes.settings import ImportSettings
from snplearn.methods.registry import EXPLAINERS, METHODS, MODELS, RANKERS
from snplearn.methods.settings import DEFAULT_RANKER
from snplearn.methods.spec import Instance
from snplearn.outside.settings import OutsideGwas, OutsideSettings
from snplearn.predict.settings import PredictSettings
from snplearn.samples.settings import ClumpSettings, QcSettings, SampleLists, SheetSettings
from snplearn.side_analyses.registry import SIDE_ANALYSES
from snplearn.traits.kinds import CASE_CONTROL, Kind
from snplearn.traits.settings import (
    Covariates,
    PhenotypeSettings,
    SplitSettings,
    StatusColumns,
    TraitColumns,
    TraitSettings,
)
from snplearn.workflow.yaml_files import read_yaml

PRESET_NAMES = sorted(path.stem for path in PRESETS.glob("*.yaml"))
MOST_TRAITS = 100
PUBLISHED = "published"  # the method of `outside.scores`
_RESERVED = ["any", "apoe", "covariates"]  # in tables that list models
SCORES = [*EXPLAINERS, "interactions"]
SetName = Annotated[str, Field(pattern="^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
ModelName = Annotated[Name, Field(pattern="^[a-z][a-z0-9_]*$")]
Names = Annotated[OneOrMore[Name], Distinct]


def _require_among(place: str, names: Iterable[object], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"Config: {place}: {name!r} is not one of {', '.join(known)}.")


def _named_model(given: object) -> Instance:
    """Parse one entry of `named_models`. `Config.instance` gives it its name."""
    own = dict(given) if isinstance(given, dict) else {}
    method = str(own.pop("method", "")).lower()
    if method not in MODELS:
        raise ValueError(f"it needs a `method`, one of {', '.join(MODELS)}")
    return Instance(method, method, METHODS[method].settings.model_validate(own))


NamedModel = Annotated[
    Instance,
    PlainValidator(_named_model),
    WithJsonSchema({"type": "object", "required": ["method"]}),
]


class JobSettings(Section):
    minutes: Positive = setting(
        10,
        "Scans and fits are cut into jobs of about this long, on 2 cores. No result depends on it.",
    )
    most: Count = setting(200, "The most jobs that share one scan or fit.")


class TraitEntry(TraitColumns):
    covariates: Covariates = setting(
        [], "Columns to adjust this trait for, beside `phenotypes.covariates`."
    )
    models: Names | None = setting(None, "This trait's, in place of `models`.")
    scores: Names | None = setting(None, "This trait's, in place of `scores`.")
    studies: Names | None = setting(None, "This trait's, in place of `studies`.")
    outside: OutsideGwas | None = setting(
        None, "This trait's outside GWAS, in place of the shared one."
    )


class Config(Section):
    title: Text = setting("snplearn report", "The report's heading.")
    preset: Name | None = setting(
        None, "Start from one paper's settings, in config/presets/. Your own settings win."
    )
    genotypes: OneOrMore[Text] | None = setting(
        None,
        f"A path, a glob or a list of them, ending in {FORMATS}.",
        min_length=1,
    )
    build: Build = setting(
        "GRCh38", "The genome build. `other` allows any species and has no APOE features."
    )
    phenotypes: PhenotypeSettings | None = None
    traits: dict[SetName, TraitEntry] = setting(
        {},
        "Named traits, in place of `phenotypes.status`: each a `status`, a `value`, or a `time` and an "
        "`event`. Their results lie under results/by_trait/NAME/.",
        max_length=MOST_TRAITS,
    )
    samples: SampleLists = Field(default_factory=SampleLists)
    masks: ImportSettings = Field(default_factory=ImportSettings, alias="import")
    qc: QcSettings = Field(default_factory=QcSettings)
    clump: ClumpSettings = Field(default_factory=ClumpSettings)
    pcs: Whole = setting(
        10,
        "Principal components to adjust for; 0 for none. At most one per 20 people is used.",
        ge=0,
        le=100,
    )
    splits: SplitSettings = Field(default_factory=SplitSettings)
    snp_sets: dict[SetName, SnpSet] = setting(
        {"all": {}},
        "Named sets of variants. Every model runs on each. The first leads the report.",
        min_length=1,
        validate_default=True,
    )
    models: Names = setting(
        ["mlp", "logistic", "stepwise", "xgboost", "prs", "ensemble"],
        "The models to train and test. With `outside.scores`, it may be empty.",
    )
    named_models: dict[ModelName, NamedModel] = setting(
        {},
        "More models, each with a `method` and its own settings for that, as in "
        "`wide: {method: logistic, top: 500}`.",
    )
    outside: OutsideSettings = Field(default_factory=OutsideSettings)
    scores: Names = setting(["netsnp"], "Per-variant scores to compute. They nominate loci too.")
    association: AssociationSettings = Field(default_factory=AssociationSettings)
    gene_tests: GeneTestSettings = Field(default_factory=GeneTestSettings)
    discover: DiscoverSettings = Field(default_factory=DiscoverSettings)
    interactions: InteractionSettings = Field(default_factory=InteractionSettings)
    studies: Names = setting(
        [], "Side analyses, each with a table and a figure. They use the first SNP set."
    )
    cost_ratio: Positive = setting(
        1,
        "The cost of a false positive over that of a false negative, for the optimal operating point.",
    )
    annotation: AnnotationSettings = Field(default_factory=AnnotationSettings)
    predict: PredictSettings = Field(default_factory=PredictSettings)
    family_risk: FamilySettings = Field(default_factory=FamilySettings)
    seed: int = setting(1, "Seeds every random choice.")
    device: Annotated[Literal["auto", "cpu", "cuda"], AnyCase] = setting(
        "auto", "Where networks and trees train. `auto` takes a GPU if the job has one."
    )
    jobs: JobSettings = Field(default_factory=JobSettings)
    _focus: str = PrivateAttr("{trait}")  # Snakemake's wildcard, until `of_trait` names one

    @property
    def trait_names(self) -> list[str]:
        """The one trait of `phenotypes.status` has no name."""
        return list(self.traits) or [""]

    def of_trait(self, name: str) -> Self:
        """The config of that trait alone, less whatever has no meaning for its kind."""
        if not self.traits:
            return self
        entry = self.traits[name]
        own = entry.model_dump(include={"models", "scores", "studies"}, exclude_none=True)
        if name != self.trait_names[0]:  # hits replicate in a GWAS of their own trait
            own["annotation"] = self.annotation.model_copy(update={"replication": None})
        if entry.outside:
            own["outside"] = self.outside.model_copy(update=dict(entry.outside))
        config = self.model_copy(update=own | {"traits": {name: entry}})
        config._focus = name
        return config if entry.kind.has_cases else config._without_cases()

    def _without_cases(self) -> Self:
        def adapted(section: Section) -> Section:
            ranker = section.model_dump(include={"select"}).get("select")
            return (
                section.model_copy(update={"select": DEFAULT_RANKER})
                if ranker and METHODS[ranker].needs_cases
                else section
            )

        changes = {
            "splits": self.splits.model_copy(update={"balance": False}),
            "studies": [name for name in self.studies if not SIDE_ANALYSES[name].needs_cases],
            "named_models": {
                name: each._replace(settings=adapted(each.settings))
                for name, each in self.named_models.items()
            },
        }
        return self.model_copy(
            update=changes | {name: adapted(self.section(name)) for name in _SECTIONS}
        )

    def folder(self, root: str = RESULTS) -> str:
        """Where the trait's own files lie within results/, results/work/ or logs/."""
        return f"{root}/{BY_TRAIT}/{self._focus}" if self.traits else root

    @property
    def kind(self) -> Kind:
        return next((entry.kind for entry in self.traits.values()), CASE_CONTROL)

    @property
    def trait(self) -> TraitSettings:
        """The first, with its covariates. One that all traits share is spared the trait that it is."""
        assert self.phenotypes
        sheet, shared = self.phenotypes.only(SheetSettings), self.phenotypes.covariates
        for name, entry in self.traits.items():
            trait = TraitSettings(f"traits.{name}", sheet, entry.only(TraitColumns))
            taken = {column.casefold() for column in trait.outcome_columns + entry.covariates}
            return trait._replace(
                covariates=[each for each in shared if each.casefold() not in taken]
                + entry.covariates
            )
        columns = TraitColumns.model_construct(**dict(self.phenotypes.only(StatusColumns)))
        return TraitSettings("phenotypes", sheet, columns, shared)

    @property
    def outcomes(self) -> dict[str, str]:
        """The columns that a case-control trait's genetic risk is regressed on, by their keys."""
        return self.phenotypes.outcomes if self.phenotypes and self.kind.has_cases else {}

    @property
    def tests_genes(self) -> bool:
        return self.gene_tests.enabled and bool(
            self.annotation.consequences or self.annotation.genes
        )

    @property
    def validates(self) -> bool:
        """With no study, a new cohort's table serves only its scores, unless it is said to have a status."""
        new = self.predict.phenotypes
        return bool(new and (self.genotypes or new.status))

    @property
    def gives_risk_by_age(self) -> bool:
        return bool(self.predict.phenotypes or self.family_risk.pedigree)

    @property
    def has_outside_files(self) -> bool:
        """Whether any is named that could be in another build than the study."""
        own = (entry.outside for entry in self.traits.values())
        named = (
            self.outside.summary_statistics,
            self.outside.scores,
            self.annotation.replication,
            self.clump.p_values,
        )
        return any([*own, *named, self.predict.genotypes])

    @property
    def model_names(self) -> list[str]:
        listed = (self._score_named(name) or name for name in self.models)
        return list(dict.fromkeys([*listed, *self.named_models, *self.outside.scores]))

    def _score_named(self, name: str) -> str | None:
        """`models` is read in lower case, and a published score keeps the case of its name."""
        return next((score for score in self.outside.scores if score.lower() == name), None)

    def section(self, name: str) -> Section:
        """The settings of a method or a side analysis."""
        section: Section = getattr(self, name)
        return section

    def instance(self, name: str) -> Instance:
        if name in self.named_models:
            return self.named_models[name]._replace(name=name)
        if name in self.outside.scores:
            return Instance(name, PUBLISHED, Section())
        return Instance(name, name, self.section(name))


_SECTIONS: dict[str, Any] = {
    name: (kind, Field(default_factory=kind))
    for name, kind in (
        {name: each.settings for name, each in METHODS.items()}
        | {name: each.settings for name, each in SIDE_ANALYSES.items()}
    ).items()
}
WholeConfig = create_model("Config", __base__=Config, **_SECTIONS)


def parse_config(given: object, brought: list[Path] | None = None) -> Config:
    """A complete, valid config, or an error that names the key.

    Given a list, it checks that each file is there and adds it to the list.
    """
    if not isinstance(given, dict):
        raise InputError("Config: it must be YAML of the form `key: value`.")
    try:
        config = WholeConfig.model_validate(_over_preset(given), context=brought)
    except ValidationError as error:
        raise InputError(f"Config: {_described(error.errors()[0])}") from error
    _check_traits(config)
    _check_names(config)
    for name in config.traits:
        _check_names(config.of_trait(name), f"traits.{name}.")
    if config.splits.column and (config.splits.by == "cohort" or config.splits.test_size):
        raise InputError(
            "Config: splits.column fixes the test people. Remove `by` and `test_size`."
        )
    return config


def _over_preset(given: dict[str, object]) -> dict[str, object]:
    """Sections merge key by key. The user's `snp_sets` replace the preset's, so that one can go."""
    if given.get("preset") is None:
        return given
    _require_among("preset", [preset := str(given["preset"]).lower()], PRESET_NAMES)
    merged: dict[str, object] = read_yaml(PRESETS / f"{preset}.yaml")
    for key, value in given.items():
        own = merged.get(key)
        if isinstance(value, dict) and isinstance(own, dict) and key != "snp_sets":
            value = own | value
        merged[key] = own if value is None else value
    return merged


def _check_traits(config: Config) -> None:
    if not config.phenotypes:
        if config.traits:
            raise InputError(
                "Config: traits: they need `phenotypes.file`, the table that holds them."
            )
        return
    for key, value in config.phenotypes.only(StatusColumns):
        if config.traits and value:
            raise InputError(
                f"Config: phenotypes.{key} cannot stand beside `traits`. Move it into a trait there."
            )
        if not (config.traits or value):
            raise InputError(
                f"Config: phenotypes: `{key}` is required. Fill it in, or list `traits`."
            )
    for name, entry in config.traits.items():
        _require_among(f"traits.{name}.studies", entry.studies or [], SIDE_ANALYSES)


def _check_names(config: Config, prefix: str = "") -> None:
    for name in config.named_models.keys() & {*_SECTIONS, "any"}:
        raise InputError(f"Config: named_models: the name {name} is taken. Choose another.")
    scores = [name.lower() for name in config.outside.scores]
    for name in scores:
        if [*scores, *_SECTIONS, *config.named_models, *_RESERVED].count(name) > 1:
            raise InputError(f"Config: outside.scores: the name {name} is taken. Choose another.")
    _require_among(f"{prefix}models", config.models, [*MODELS, *config.named_models, *scores])
    if not config.model_names:
        raise InputError(f"Config: {prefix}models: list some, or give `outside.scores`.")
    _require_among(f"{prefix}scores", config.scores, SCORES)
    for name in filter(METHODS.__contains__, config.scores):
        explains = METHODS[name].explains
        for model in set(explains.builds_on if explains else ()) - set(config.models):
            raise InputError(
                f"Config: {prefix}scores: {name} explains {model}. Add that to `models`."
            )
    _require_among("studies", config.studies, SIDE_ANALYSES)
    sections = {name: config.section(name) for name in _SECTIONS}
    sections |= {
        f"named_models.{name}": each.settings for name, each in config.named_models.items()
    }
    for name, section in sections.items():
        _require_among(f"{name}.select", section.model_dump(include={"select"}).values(), RANKERS)
    if all(
        (fits := config.instance(name).spec.fits) and fits.stacks for name in config.model_names
    ):
        raise InputError(
            f"Config: {prefix}models: an ensemble needs other models to stack. List some."
        )


def _described(error: ErrorDetails) -> str:
    # The other parts of a place are positions in lists, and pydantic's names for a union's members.
    keys = [key for key in error["loc"] if isinstance(key, str) and "[" not in key]
    place, context = ".".join(keys), error.get("ctx", {})
    if error["type"] == "unknown_key":
        prefix = f"{place}." * bool(keys)
        close = get_close_matches(str(context["key"]).lower(), context["known"], 1)
        hint = (
            f"Did you mean {prefix}{close[0]}?"
            if close
            else f"Known here: {', '.join(context['known'])}."
        )
        return f"{prefix}{context['key']} is not a setting. {hint}"
    if error["type"] == "missing":
        return f"{'.'.join(keys[:-1])}: `{keys[-1]}` is required. Fill it in."
    if error["type"] == "string_type" and isinstance(error["input"], bool):
        return (
            f"{place}: YAML reads yes, no, on, off, true and false as switches. "
            'Put the value in quotes, as in "yes".'
        )
    if error["type"] == "value_error":
        return f"{place}: {context['error']}."
    value = f"{error['input']:g}" if isinstance(error["input"], float) else repr(error["input"])
    return f"{place}: {value} will not do. {error['msg']}."
