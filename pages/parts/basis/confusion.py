"""The confusion matrix, with precision and recall along its edges and cells that are buttons."""

import math

from engine.digits.datasets import Dataset
from engine.digits.evaluation import Evaluation
from pages.parts.basis import settings
from pages.parts.inputs import digit_source
from pages.parts.ui import address, charts, controls, picker

Cell = tuple[int, int]

BESIDE = "beside-matrix"  # the key of the container that shows a cell's digits
_VALUES = {cell: value for value, cell in settings.CELLS.items()}


def show(result: Evaluation, dataset: Dataset) -> Cell | None:
    """Returns the open cell as (true digit, answer)."""
    opened = settings.CELLS.get(address.get(settings.CELL))
    as_rates = address.get(settings.FIGURES) == "rates"
    picker.show(settings.CELL, _table(result, dataset, as_rates, opened), reveal=BESIDE)
    controls.segments(settings.FIGURES)
    return opened


def _table(result: Evaluation, dataset: Dataset, as_rates: bool, opened: Cell | None) -> str:
    counts, rates, labels = result.confusion, result.rates, digit_source.labels(dataset)
    most_errors = max(2, *(counts[cell] for cell in _VALUES if cell[0] != cell[1]))

    def button(truth: int, answer: int) -> str:
        count, rate, is_open = (
            counts[truth, answer],
            rates[truth, answer],
            opened == (truth, answer),
        )
        # Errors are rare, so they get a colour scale of their own.
        colour = charts.faded(charts.RED, 0.05 + 0.55 * math.sqrt(count / most_errors))
        if truth == answer:
            colour = charts.faded(charts.BLUE, 0.05 + 0.4 * rate)
        value = settings.CELL.default if is_open else _VALUES[truth, answer]
        style = f' style="background:{colour}"' if count else ""
        words = "" if not count else _percent(rate) if as_rates else count
        about = f"{count:,} of {truth} read as {answer}"
        return (
            f'<td><button value="{value}" title="{about}" aria-label="{about}" '
            f'aria-pressed="{str(is_open).lower()}"{style}>{words}</button></td>'
        )

    heads = "".join(f"<th>{label.replace(' (', '<br>').rstrip(')')}</th>" for label in labels)
    rows = "".join(
        f"<tr><th>{label}</th>{''.join(button(truth, answer) for answer in range(10))}"
        f"<td>{_percent(result.recall[truth])}</td></tr>"
        for truth, label in enumerate(labels)
    )
    precisions = "".join(f"<td>{_percent(share)}</td>" for share in result.precision)
    return (
        '<table class="confusion"><caption>Each row is a true digit, and each column what it was '
        f"read as</caption><thead><tr><td></td>{heads}<td>recall<br>%</td></tr></thead>"
        f"<tbody>{rows}</tbody><tfoot><tr><td>prec. %</td>{precisions}</tr></tfoot></table>"
    )


def _percent(share: float) -> str:
    """Never 100 unless all are right."""
    if math.isnan(share):
        return "–"
    places = 0 if share == 1 else 1 if 0.001 <= share < 0.9995 else 2
    return f"{100 * share:.{places}f}"
