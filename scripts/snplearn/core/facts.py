"""What a step did, saved for the report to say."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel


class Facts(BaseModel, frozen=True):
    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.model_validate_json(Path(path).read_bytes())
