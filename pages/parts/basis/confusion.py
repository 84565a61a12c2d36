"""The confusion matrix, with precision and recall along its edges and cells that are buttons."""

import html
import math

from engine.digits.evaluation import Evaluation
from pages.parts.basis import settings
from pages.parts.inputs.picture_source import Source
from pages.parts.language import say
from pages.parts.ui import address, charts, controls, picker
from pages.parts.ui.settings import Setting

Cell = tuple[int, int]  # the true class, and the answer

BESIDE = "beside-matrix"  # the key of the container that shows a cell's pictures
_ROOMY = 12  # classes; more get small cells
_LARGEST = 20  # classes; more get a list of the cells that are not empty
_SHORT_NAME = 3


def cell_setting(source: Source) -> Setting[str]:
    return settings.OWN_CELL if source.own else settings.CELL


def open_cell(source: Source) -> Cell | None:
    truth, is_open, answer = source.store.get(cell_setting(source)).partition(settings.BETWEEN)
    return (int(truth), int(answer)) if is_open else None


def show(result: Evaluation, source: Source) -> None:
    cells = _Cells(result, source)
    markup = _matrix(cells) if result.classes <= _LARGEST else _list(cells)
    picker.show(cell_setting(source), source.store, markup, reveal=BESIDE)
    controls.segments(settings.FIGURES)


def percent(share: float, places: int = 1) -> str:
    """With more places where rounding would turn nearly all into 100, or a few into 0."""
    if math.isnan(share):
        return "–"
    while 0 < share < 1 and round(100 * share, places) in (0, 100):
        places += 1
    return f"{100 * share:.{places}f}"


class _Cells:
    """The buttons of one result."""

    def __init__(self, result: Evaluation, source: Source) -> None:
        self.result, self.source, self.rates = result, source, result.rates
        self.names = [html.escape(name) for name in source.names]
        self._opened = open_cell(source)
        self._as_rates = address.get(settings.FIGURES) == "rates"
        self._most_errors = max([2, *(result.confusion[cell] for cell in result.mistakes()[:1])])

    def share(self, share: float) -> str:
        return percent(share, int(share != 1 and self.result.classes <= _ROOMY))

    def button(self, truth: int, answer: int, after: str = "") -> str:
        count, rate = self.result.confusion[truth, answer], self.rates[truth, answer]
        is_open = self._opened == (truth, answer)
        # Errors are rare, so they get a colour scale of their own.
        colour = charts.faded(charts.RED, 0.05 + 0.55 * math.sqrt(count / self._most_errors))
        if truth == answer:
            colour = charts.faded(charts.BLUE, 0.05 + 0.4 * rate)
        value = settings.CELL.default if is_open else f"{truth}{settings.BETWEEN}{answer}"
        style = f' style="background:{colour}"' if count else ""
        words = "" if not count else self.share(rate) if self._as_rates else count
        about = say(
            "{count:,} of {truth} read as {answer}",
            count=count,
            truth=self.names[truth],
            answer=self.names[answer],
        )
        return (
            f'<button value="{value}" title="{about}" aria-label="{about}" '
            f'aria-pressed="{str(is_open).lower()}"{style}>{words}{after}</button>'
        )


def _matrix(cells: _Cells) -> str:
    result, source, classes = cells.result, cells.source, range(cells.result.classes)
    heads = (
        cells.names if source.own else [n.replace(" (", "<br>").rstrip(")") for n in cells.names]
    )
    top = "".join(f'<th><div dir="auto">{head}</div></th>' for head in heads)
    rows = "".join(
        f'<tr><th dir="auto" title="{name}">{name}</th>'
        + "".join(f"<td>{cells.button(truth, answer)}</td>" for answer in classes)
        + f"<td>{cells.share(result.recall[truth])}</td></tr>"
        for truth, name in enumerate(cells.names)
    )
    precisions = "".join(f"<td>{cells.share(share)}</td>" for share in result.precision)
    is_tight = result.classes > _ROOMY
    has_long_names = source.own is not None and max(map(len, source.names)) > _SHORT_NAME
    look = (
        " tight" * is_tight + " named" * has_long_names + " turned" * (is_tight or has_long_names)
    )
    caption = say(
        "Each row is a true {group}, and each column what it was read as", group=source.group
    )
    recall, precision = say("recall"), say("prec. %")
    return (
        f'<table class="confusion{look}"><caption>{caption}</caption>'
        f"<thead><tr><td></td>{top}<td>{recall}<br>%</td></tr></thead><tbody>{rows}</tbody>"
        f"<tfoot><tr><td>{precision}</td>{precisions}</tr></tfoot></table>"
    )


def _list(cells: _Cells) -> str:
    counts, recall = cells.result.confusion, cells.result.recall
    rows = []
    for truth in recall.argsort(kind="stable").tolist():
        wrong = "".join(
            cells.button(
                truth, answer, " " + say("as {name}", name=f"<bdi>{cells.names[answer]}</bdi>")
            )
            for answer in counts[truth].nonzero()[0].tolist()
            if answer != truth
        )
        rows.append(
            f'<tr><th dir="auto">{cells.names[truth]}</th><td>{cells.button(truth, truth)}</td>'
            f"<td>{cells.share(recall[truth])}</td><td>{wrong}</td></tr>"
        )
    caption = say(
        "All {classes} classes, the least well read first; Download has the whole matrix",
        classes=len(rows),
    )
    heads = "".join(
        f"<td>{head}</td>" for head in ("", say("right"), say("recall %"), say("misread"))
    )
    return (
        '<div class="misreadings" tabindex="0"><table class="confusion named">'
        f"<caption>{caption}</caption><thead><tr>{heads}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )
