"""Declare an option once. Its flag, its key in files and its setting on the page follow."""

from dataclasses import field
from typing import Any, TypeVar

Value = TypeVar("Value")


def option(default: Value, help: str, **more: Any) -> Value:
    """A dataclass field. `more` may give its `least` value, or what a switch means when `off`."""
    return field(default=default, metadata={"help": help, **more})
