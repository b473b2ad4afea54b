"""What users store has a format number: their TOML files, and their browser's items."""

from typing import Literal, Self

from pydantic import BaseModel, ValidationError


class Versioned(BaseModel):
    format: Literal[1] = 1

    @classmethod
    def from_json(cls, item: str | None) -> Self | None:
        """None if there is no item, or if this release cannot read it."""
        try:
            return cls.model_validate_json(item) if item else None
        except ValidationError:
            return None

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)
