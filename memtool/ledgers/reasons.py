"""The reasons that code asks about. Ledgers hold these very sentences."""

from enum import StrEnum


class LeftOut(StrEnum):
    NOT_DONE = "it did not happen"
    RETURNED = "it was returned"
    OFF_TOPIC = "it is not on this topic"


class Doubt(StrEnum):
    RATE = "it is a rate, and not one occasion"
    UNDONE = "it may have been returned or reversed"
    OFF_TOPIC = "it may not belong to this topic"
