"""The base of every section of the config, and the types of its values."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    model_validator,
)
from pydantic_core import PydanticCustomError

from snplearn.core.paths import as_path


class Section(BaseModel):
    """Settings that were checked once and cannot change."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: object) -> object:
        """A key with no value is unset, unless null means something there."""
        if not isinstance(given, Mapping | None):
            return given
        fields = {each.alias or name: each for name, each in cls.model_fields.items()}
        for key in (given or {}).keys() - fields.keys():
            raise PydanticCustomError(
                "unknown_key", "is not a setting", {"key": key, "known": list(fields)}
            )
        return {
            key: value
            for key, value in (given or {}).items()
            if value is not None or type(None) in get_args(fields[key].annotation)
        }

    def only[Narrower: Section](self, narrower: type[Narrower]) -> Narrower:
        """The settings that a base class has, so that edits to the others rerun no step that takes it."""
        return narrower.model_construct(
            **{name: getattr(self, name) for name in narrower.model_fields}
        )


def setting(default: object, description: str, **limits: Any) -> Any:
    """A field. `...` is no default."""
    return Field(default, description=description, **limits)


def _number(value: object) -> object:
    """YAML reads 1e3 as text, and yes as true."""
    if isinstance(value, bool):
        raise ValueError(f"{value} is not a number")
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def _build(value: object) -> object:
    return str(value).lower().replace("grch", "GRCh")


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise ValueError("a name is listed twice")
    return names


def brought_file(typed: str, info: ValidationInfo) -> str:
    """Given a list as the context, check that the file is there and add it to the list."""
    path = as_path(typed)
    if info.context is not None:
        if not path.is_file():
            raise ValueError(f"there is no file {typed!r}, starting from {path.cwd()}")
        info.context.append(path)
    return str(path)


AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Item = TypeVar("Item")  # a `type` statement would hide the list from the reference
OneOrMore = Annotated[
    list[Item], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]
Whole = Annotated[int, BeforeValidator(_number)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_number)]
Number = Annotated[float, BeforeValidator(_number)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_number)]
NotNegative = Annotated[float, Field(ge=0), BeforeValidator(_number)]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)]
InnerShare = Annotated[float, Field(gt=0, lt=1), BeforeValidator(_number)]
Text = Annotated[str, Field(min_length=1)]
Name = Annotated[str, AnyCase]  # of a method
File = Annotated[Text, AfterValidator(brought_file)]
Auto = Annotated[Literal["auto"], AnyCase]
Build = Annotated[Literal["GRCh37", "GRCh38", "other"], BeforeValidator(_build)]

Distinct = AfterValidator(_distinct)
