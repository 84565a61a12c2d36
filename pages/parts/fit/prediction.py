"""Predictions for typed values, and for the rows of a second file."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError
from engine.arrays import Floats
from engine.data.export import csv_bytes
from engine.data.observations import Encoded, Input, RegressionData, Span, distinct
from engine.data.tables import read_table, table_megabytes
from engine.messages import message
from engine.progress import Progress
from engine.regression import Predictions, predictions
from pages.parts.fit import picture, settings
from pages.parts.fit.model import Study
from pages.parts.language import say, translate
from pages.parts.runtime import jobs
from pages.parts.ui import controls, listing, text, typing_in, workspace
from pages.parts.ui.listing import figure
from pages.parts.ui.settings import Choice, Text
from pages.parts.ui.store import Store
from pages.parts.ui.workspace import Upload

_KIND = "new-rows"
_MOST_FIELDS = 60
_FIELD_WIDTH = 170
_LONGEST_DATE = 40
_ROWS_SHOWN = 200


def show(study: Study) -> None:
    given = study.chosen.data
    spans = jobs.compute(RegressionData.spans, given)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        answer = st.container()
        typed = _ask(given, spans, study.chosen.store)
        add = partial(workspace.current().replace, _KIND)
        about = say("Its columns are matched to the features by name. It needs no target.")
        workspace.uploader(_KIND, say("Or predict for every row of a file"), add, help=about)
    marked = None
    with answer:
        try:
            marked = _show_answer(study, typed, spans)
        except InputError as error:
            text.problem(error)
    with right:
        if files := workspace.uploads(_KIND):
            _show_file(study, files[0])
        else:
            picture.show(study, marked)


def _show_answer(
    study: Study, typed: dict[str, float | str], spans: dict[str, Span]
) -> picture.Marked:
    given = study.chosen.data
    row = given.encode(typed)
    found = _predict(study, row)
    st.metric(say("Predicted {target}", target=text.literal(given.target)), figure(found.values[0]))
    if found.confidence is not None and found.prediction is not None:
        lower, upper = zip(found.confidence[:, 0], found.prediction[:, 0], strict=True)
        centre = say("The median there") if study.terms.log_target else say("The mean there")
        names = [centre, say("One new row")]
        ends = {say("from"): map(figure, lower), say("to"): map(figure, upper)}
        listing.table(names, ends, say("{level}% interval", level=study.view.level))
    remarks = _assumptions(study)
    for each in (each for each in given.inputs if not each.levels):
        (low, _, high), value = spans[each.name], typed[each.name]
        number = each.timeline.number(str(value)) if each.timeline else float(value)
        if not low <= number <= high:
            remarks.append(
                say(
                    "The data's '{name}' runs from {low} to {high}, so this is an extrapolation.",
                    name=each.name,
                    low=each.shown(low),
                    high=each.shown(high),
                )
            )
    listing.remarks(remarks)
    fitted_row = study.terms.expand(given, row)[1]
    return fitted_row, float(study.fit.predict(fitted_row)[0])


def _predict(study: Study, X: Floats) -> Predictions:
    return predictions(study.fit, study.tests(), study.terms, study.chosen.data, X)


def _assumptions(study: Study) -> list[str]:
    assumed = say("A new row is taken to be as uncertain as the data's median row.")
    return [assumed] * study.is_weighted


def _show_file(study: Study, file: Upload) -> None:
    given = study.chosen.data
    workspace.held(file.name, partial(workspace.current().replace, _KIND, []))
    try:
        new, notes = jobs.compute(_encode, file, given, megabytes=table_megabytes(file.content))
        columns = _columns(given, new, _predict(study, new.X))
    except InputError as error:
        text.problem(say("{file}: {error}", file=file.name, error=error))
        return
    heads = distinct([translate(name) for name, _ in columns])
    first = {head: values[:_ROWS_SHOWN] for head, (_, values) in zip(heads, columns, strict=True)}
    names, cells = zip(*columns, strict=True)
    st.dataframe(first, height=250 if len(new.X) > 6 else "content", hide_index=True)
    st.download_button(
        say("Download {count:,} predictions", count=len(new.X)),
        partial(csv_bytes, dict(zip(distinct(names), cells, strict=True))),
        "new-predictions.csv",
        help=say(
            "With {level}% intervals for the mean and for one new row.", level=study.view.level
        ),
        icon=":material/download:",
        on_click="ignore",
    )
    listing.remarks([*new.account(), *notes])


def _encode(
    file: Upload, data: RegressionData, progress: Progress
) -> tuple[Encoded, tuple[str, ...]]:
    table = read_table(file.content, progress=progress)
    return data.encode_table(table), table.notes


def _columns(data: RegressionData, new: Encoded, found: Predictions) -> list[tuple[str, Any]]:
    columns: list[tuple[str, Any]] = [(message("row"), new.row_numbers), *found.columns().items()]
    features = iter(new.X.T)
    for each in data.inputs:
        for name, values in zip(each.columns, features, strict=False):
            columns.append((name, [*map(each.shown, values)] if each.is_date else values))
    return columns


def _ask(data: RegressionData, spans: dict[str, Span], store: Store) -> dict[str, float | str]:
    with st.container(horizontal=True):
        typed = {each.name: _field(each, spans, store) for each in data.inputs[:_MOST_FIELDS]}
    for each in data.inputs[_MOST_FIELDS:]:
        if each.levels:
            typed[each.name] = each.levels[0]
        else:
            middle = spans[each.name].middle
            typed[each.name] = each.shown(middle) if each.is_date else middle
    if len(data.inputs) > _MOST_FIELDS:
        st.caption(
            say(
                "Features past the first {most} are held at their median or baseline.",
                most=_MOST_FIELDS,
            )
        )
    return typed


def _field(feature: Input, spans: dict[str, Span], store: Store) -> float | str:
    label = text.literal(feature.name)
    if feature.levels:
        levels = {level: level for level in feature.levels}
        about = say("The first is the baseline.")
        choice = Choice(f"level_{feature.name}", label, feature.levels[0], about, levels)
        return controls.menu(choice, store, width=_FIELD_WIDTH)
    low, middle, high = spans[feature.name]
    about = say(
        "The data runs from {low} to {high}.", low=feature.shown(low), high=feature.shown(high)
    )
    if feature.is_date:  # as text, since a date picker knows only one calendar and no clock
        date = Text(f"on_{feature.name}", label, feature.shown(middle), about, _LONGEST_DATE)
        typing_in.line(date, store, width=_FIELD_WIDTH)
        return store.get(date)
    number = replace(settings.typed_value(feature.name), label=label, default=middle, help=about)
    return controls.number(number, store, width=_FIELD_WIDTH)
