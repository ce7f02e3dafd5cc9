"""How long work says how far it is."""

from collections.abc import Callable
from enum import StrEnum
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Told what is being done, how much is done, and how much there is."""


class Task(StrEnum):
    """Those that a caller tells apart."""

    DOWNLOAD = "Downloading the model"
