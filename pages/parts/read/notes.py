"""What this visitor has told the reader. It stays in their session's memory, and nowhere else."""

from dataclasses import dataclass, field

from engine.digits.reading import Correction
from engine.digits.strokes import Script
from pages.parts.ui.session import per_visitor


@dataclass(frozen=True)
class Try:
    correction: Correction
    read_as: str  # before it was corrected


@dataclass
class Notes:
    tries: dict[str, Try] = field(default_factory=dict)  # by symbol, the oldest first
    scripts: dict[str, Script] = field(default_factory=dict)  # by picture, where two were offered
    tables: dict[str, dict[tuple[int, int], str]] = field(default_factory=dict)  # edited cells


current = per_visitor(Notes)
