"""The conclusions of earlier sessions that a prompt bears on."""

from memtool.readings.conclusions import Conclusion, Conclusions
from memtool.search.index import Index


def bearing_on(
    index: Index, conclusions: Conclusions, prompt: str, with_model: bool, deadline: float | None
) -> tuple[list[Conclusion], str]:
    return [], ""
