"""Tables of results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

Cell = str | int | float


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """Floats are written with one decimal, as the papers give their percentages."""
    note: str = ""

    def markdown(self) -> str:
        grid = [self.columns, ["---"] * len(self.columns), *self.rows]
        body = "\n".join(f"| {' | '.join(map(_format_cell, row))} |" for row in grid)
        return "\n\n".join(filter(None, (f"### {self.title}", body, self.note))) + "\n"


def _format_cell(cell: Cell) -> str:
    return f"{cell:.1f}" if isinstance(cell, float) else str(cell).replace("|", r"\|")
