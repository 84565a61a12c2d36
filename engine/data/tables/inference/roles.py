"""Which columns are measurements, and which only identify rows or say how sure another is."""

import re

import numpy as np

from engine.arrays import Floats
from engine.data.tables.description import Field, Kind, Role
from engine.data.tables.inference.headings import YEARS
from engine.data.tables.inference.kinds import FEW_LEVELS, STRAY_SHARE
from engine.data.tables.limits import MAX_CATEGORIES
from engine.data.tables.values import labels, spelling
from engine.data.tables.values.cells import Cells
from engine.data.tables.values.spelling import folded, quoted
from engine.messages import message, plural_message

REASONS = {
    Role.VARIABLE: "",
    Role.IDENTIFIER: message("an index or identifier"),
    Role.UNCERTAINTY: message("an uncertainty, which can weight the fit"),
    Role.IGNORED: message("ignored"),
}
MIXED = "mixes numbers with text"  # how that reason starts
NOTES, DATES = message("notes beside the table"), message("dates")
_USUAL_LEVELS = 60  # a category with more is used only when asked for
_MOSTLY = 0.7
_IDENTIFIER = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|idx|(?:zip|post|postal)[ _.]?code|zip|fips|phone|isbn)|id[ _.].*"
    r"|index|unnamed: \d+|row[ _.]?(?:names?|id)|subject|patient|participant|respondent"
    r"|(?:subject|patient|participant|respondent|student|sample|customer|order|account|employee"
    r"|user|person|record|serial)(?:id|[ _.]?(?:no\.?|nr|number|code|#))"
    r"|ردیف|شناسه.*|کد(?: .*)?|شماره .*)|.*[a-z]I[dD]"
)
_COUNTER = re.compile(
    r"#|№|n[or°º]|num|number|obs(?:ervation)?|case|row ?_?(?:number|num|no)?|شماره|stt|student"
    r"|(?:serial|s|sl|sr|roll)\.?[ _/]?(?:no|n|number)|serial|record|\.\.\.1|.*[ _.]index"
)
_SURE = r"σ|sigma|uncertainty|uncert|unc|±|\+/?-|stderr|عدم قطعیت"
_LIKELY = (
    r"err|error|sd|s\.d|std|sdev|stdev|stddev|se|sem|خطا"
    r"|(?:std|st|standard)[ ._]*(?:dev(?:iation)?|err(?:or)?)"
)
_UNCERTAINTY = re.compile(
    rf"(?:(?P<before>.*?)[ _.]+|(?P<letter>[xy]))??(?:(?P<sure>{_SURE})|{_LIKELY})"
    r"(?:[ _.]+(?:of |in |on )?(?P<after>.*))?"
    r"|(?:σ|±|sigma)(?P<joined>\w{1,2})|(?:u_|u\(|d_|d(?=.$)|δ ?|delta[ _])(?P<of>[^)]+)\)?"
)
_UNIT = re.compile(r"(?<!^u)\s*[(\[][^)\]]*[)\]]$| / .*")


def guess_role(
    field: Field, cells: Cells, values: Floats | None, is_unnamed: bool, names: list[str]
) -> tuple[Role, str]:
    """The role, and the reason for it. `values` are those of a column of numbers."""
    is_first = field.name == names[0]
    filled = cells.filled if values is None else ~np.isnan(values)
    count = int(np.count_nonzero(filled))
    if field.kind is Kind.EMPTY:
        return Role.IGNORED, message("empty")
    if field.kind is Kind.DATE:
        return Role.IGNORED, DATES
    if field.kind is Kind.TEXT:
        return Role.IGNORED, message("free text (over {limit} values)", limit=MAX_CATEGORIES)
    if is_unnamed and not is_first and 2 * count <= len(cells):
        return Role.IGNORED, NOTES
    if values is None:
        levels = labels.read_labels(cells, field.format, field.missing)
        count, many = int(np.count_nonzero(~np.isnan(levels.codes))), len(levels.levels)
        if many > _USUAL_LEVELS or not (2 * many <= count or many <= min(FEW_LEVELS, count - 2)):
            return Role.IGNORED, plural_message(
                "free text ({count:,} value)", "free text ({count:,} values)", many
            )
    elif _identifies(field.name, values, is_unnamed and is_first):
        return Role.IDENTIFIER, REASONS[Role.IDENTIFIER]
    elif uncertain_of(field.name, names) is not None and not (values < 0).any():
        return Role.UNCERTAINTY, REASONS[Role.UNCERTAINTY]
    elif len(strays := np.flatnonzero(cells.unreadable(values, field.missing))) > max(
        2, STRAY_SHARE * len(cells)
    ):
        words = [word for word in cells[strays].sample() if not spelling.is_bound(word)]
        if len(set(words)) > 3:
            return Role.IGNORED, message(
                "mixes numbers with text such as {example}", example=quoted(words[0])
            )
    if len(cells) > 8 and count < (1 - _MOSTLY) * len(cells):
        return Role.IGNORED, message("mostly empty")
    return Role.VARIABLE, ""


def uncertain_of(name: str, names: list[str]) -> str | None:
    """The column whose uncertainty this name announces: "" if it names none, None if it is no
    uncertainty's name, and the name itself if its column is not in the table."""
    if not (found := _UNCERTAINTY.fullmatch(_bare(name))):
        return None
    owner = next(filter(None, found.group("before", "letter", "after", "joined", "of")), "")
    inside = re.search(r"[(\[](.*)[)\]]$", folded(name))  # as in σ(counts)
    owners = {_bare(other): other for other in names if other != name}
    if found["of"]:  # such as dx, but only beside x
        return None if name.startswith("D") and len(name) == 2 else owners.get(owner)
    if not owner and len(names) < 3 and not found["sure"]:
        return None  # of two columns, "error" is what was measured
    if not owner:
        return owners.get(inside[1], "") if inside else ""
    return owners.get(owner, "" if owner == "y" else name)


def are_years(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(
        len(known)
        and YEARS[0] <= known.min()
        and known.max() <= YEARS[-1]
        and (known % 1 == 0).all()
    )


def _bare(name: str) -> str:
    return _UNIT.sub("", folded(name))


def _identifies(name: str, values: Floats, is_row_label: bool) -> bool:
    is_identifier = _IDENTIFIER.fullmatch(name)
    if not (is_row_label or is_identifier or _COUNTER.fullmatch(folded(name))):
        return False
    values = values[np.isfinite(values)]
    if (values % 1).any():
        return name.lower() == "rownames"
    steps = np.diff(np.sort(values))
    if is_row_label:
        return bool(steps.all() or values[0] in (0, 1))
    # A price index is no row index, and a column named "number" may well count things.
    return bool(is_identifier or (steps == 1).all())
