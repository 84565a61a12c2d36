"""Each step's claim, checked against the engine with the settings that the step opens on."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from engine.data.tables import read_table, select
from engine.digits import paper as digits
from engine.digits.anls_steps import column_moves, digit_matrix, half_steps, opening_column
from engine.digits.datasets import default_dataset
from engine.digits.examples import read_example
from engine.digits.experiment import small_test_accuracy
from engine.digits.paper import choose_k
from engine.digits.paper.shared import coverage, shared_parts
from engine.digits.paper.solver_race import race_solvers
from engine.digits.reading import Setup
from engine.nnls.sharing import measure_sharing
from engine.regression import (
    Recipe,
    error_by_degree,
    gradient_descent,
    infer,
    normal_equation,
    working,
)
from engine.regression.geometry import all_lines, project
from pages.parts.inputs import random_data
from pages.parts.lessons import catalogue
from pages.parts.ui.store import Store
from pages.parts.why.settings import X as THREE_X

LESSONS, PROBLEMS = catalogue.load()
CLAIMS = {}


class Settings(dict):
    """A step's value for each key of its screen."""

    def __init__(self, step):
        listed = import_module(f"pages.parts.{step.screen}.settings").ALL
        super().__init__({s.key: Store(texts=step.settings).get(s) for s in listed})


def claim(lesson, number):
    """The check gets this step's settings, and those of the step before if it asks."""

    def register(check):
        CLAIMS[lesson, number] = check
        return check

    return register


def rows(settings, **changes):
    recipe = Recipe(**{each.key: settings[each.key] for each in random_data.SETTINGS})
    data = replace(recipe, **changes).generate()
    return data.X, data.y


def points(settings):
    data = select(read_table(settings["points"].encode()))
    return data.X[:, 0], data.y


def descend(settings, **more):
    return gradient_descent(
        *rows(settings), settings["rate"], 10_000, scale=settings["scale"], **more
    )


def three_points(settings, **changes):
    return project(THREE_X, [(settings | changes)[key] for key in ("y1", "y2", "y3")])


def errors(X, y):
    return infer(normal_equation(X, y), X, y).standard_errors[1:]


@claim("squares", 1)
def _(s):
    lines = all_lines(*points(s))
    assert lines.total([s["left"], s["right"]]) > 10 * lines.least


@claim("squares", 2)
def _(s):
    x, y = points(s)
    lines, level = all_lines(x, y), np.array([s["left"], s["right"]])
    intercept, slope = lines.theta(level)
    assert slope == pytest.approx(0) and abs((y - intercept).mean()) < 0.01
    assert lines.total((level + lines.best) / 2) < lines.total(level)


@claim("squares", 3)
def _(s):
    x, y = points(s)
    lines = all_lines(x, y)
    for heights in lines.best + np.random.default_rng(0).normal(0, 0.05, (200, 2)):
        intercept, slope = lines.theta(heights)
        assert ((y - intercept - slope * x) ** 2).sum() > lines.least


@claim("squares", 4)
def _(s):
    x, y = points(s)
    fit = normal_equation(x, y)
    *others, wild = (y - fit.predict(x)) ** 2
    assert wild > sum(others)
    assert fit.coefficients[0] < normal_equation(x[:-1], y[:-1]).coefficients[0] / 2


@claim("line", 1)
def _(s):
    assert normal_equation(*rows(s)).coefficients[0] == pytest.approx(1.909, abs=5e-4)
    assert normal_equation(*rows(s, noise=0)).parameters == pytest.approx([1, 2], abs=1e-13)


@claim("line", 2)
def _(s):
    assert s["rows"] == 10 and 7 < errors(*rows(s)) / errors(*rows(s, rows=1000)) < 14


@claim("line", 3)
def _(s):
    def by_thirds(X, y):
        misses = (y - normal_equation(X, y).predict(X))[X[:, 0].argsort()]
        return [part.mean() for part in np.split(misses, [75, 425])]

    left, middle, right = by_thirds(*rows(s))
    assert min(left, right) > 1 and middle < -0.5
    assert by_thirds(*rows(s, curve=0)) == pytest.approx([0, 0, 0], abs=0.2)


@claim("projection", 1)
def _(s):
    assert np.linalg.norm(three_points(s).residual) > 1


@claim("projection", 2)
def _(s):
    for height in np.linspace(-3, 3, 13):
        found = three_points(s, y2=height)
        assert found.X.T @ (found.y - found.X @ found.theta) == pytest.approx(0, abs=1e-12)


@claim("projection", 3)
def _(s):
    assert three_points(s).residual == pytest.approx(0, abs=1e-12)
    assert abs(three_points(s, y2=s["y2"] + 0.1).residual).min() > 0.01


@claim("diverge", 1)
def _(s):
    for start in [0, 0], [3, -2], [-1, 4]:
        run = descend(s, start=start)
        assert run.path[-1] == pytest.approx(normal_equation(*rows(s)).parameters)


@claim("diverge", 2)
def _(s, before):
    run = descend(s)
    sides = np.sign(run.path[:6, 1] - run.path[-1, 1])
    assert (sides[1:] == -sides[:-1]).all()
    assert run.stop_reason == "converged" and run.steps < descend(before).steps


@claim("diverge", 3)
def _(s):
    run, (X, y) = descend(s), rows(s)
    columns = np.column_stack([np.ones(len(y)), X])
    limit = 2 / np.linalg.eigvalsh(2 * columns.T @ columns / len(y)).max()
    assert run.stop_reason == "diverged" and (np.diff(run.history) > 0).all()
    assert run.rates.limit == pytest.approx(limit)
    assert descend(s | {"rate": 0.98 * limit}).stop_reason == "converged"


@claim("scaling", 1)
def _(s):
    assert descend(s).landscape.elongation < 1.1 and descend(s).steps < 200


@claim("scaling", 2)
def _(s, before):
    assert descend(s).landscape.elongation > 10 and descend(s).steps > 10 * descend(before).steps


@claim("scaling", 3)
def _(s, before):
    assert descend(s).steps < 200 and descend(s).path[-1] == pytest.approx(descend(before).path[-1])


@claim("singular", 1)
def _(s):
    assert normal_equation(*rows(s)).rank == 2


@claim("singular", 2)
def _(s):
    fit = normal_equation(*rows(s))
    gram = working(fit, *rows(s)).gram
    assert fit.rank == 2 and len(gram) == 3 and (gram[1] == gram[2]).all()
    assert fit.coefficients == pytest.approx([1.90949642 / 2] * 2)


@claim("singular", 3)
def _(s):
    slopes = [normal_equation(*rows(s), ridge=s["penalty"] * n).coefficients for n in (1, 10, 100)]
    assert (np.diff(slopes, axis=0) < 0).all() and (slopes[-1] > 0).all()


@claim("conditioning", 1)
def _(s):
    X, y = rows(s, correlation=0.99)
    assert (errors(X, y) > 5 * errors(*rows(s))).all()
    of_sum, of_difference = errors(X @ [[0.5, 0.5], [0.5, -0.5]], y)
    assert of_difference > 10 * of_sum


@claim("conditioning", 2)
def _(s):
    assert working(normal_equation(*rows(s)), *rows(s)).textbook_digits < 8


@claim("conditioning", 3)
def _(s):
    fit = normal_equation(*rows(s))
    assert working(fit, *rows(s)).textbook_digits < 2
    assert f"{fit.coefficients[0]:.5f}" == "1.90950"


@claim("overfit", 1)
def _(s):
    losses = [normal_equation(*rows(s), degree=d).mean_squared_error for d in range(1, 12)]
    assert s["rows"] == 12 and (np.diff(losses) < 0).all()


@claim("overfit", 2)
def _(s):
    X, y = rows(s)
    fit, between = normal_equation(X, y, degree=s["degree"]), np.linspace(X.min(), X.max(), 200)
    assert fit.predict(X) == pytest.approx(y, abs=1e-5)
    assert abs(fit.predict(between) - (1 + 2 * between + between**2)).max() > 10 * np.ptp(y)


@claim("overfit", 3)
def _(s):
    held_out = error_by_degree(*rows(s), list(range(1, 9))).held_out
    assert held_out.argmin() < 3 and held_out[s["degree"] - 1] > 100 * held_out.min()


def paper_recipe(settings, **changes):
    k = (settings | changes)["k"]
    return digits.Recipe(default_dataset(), k, digits.PAPER_TRAIN_SIZE, settings["draw"])


def small_test(settings, **changes):
    recipe = paper_recipe(settings, **changes)
    model = digits.train_paper(recipe)
    return model, digits.evaluate_subspaces(model, recipe, digits.PAPER_TEST_SIZE)


def alternation(settings):
    return half_steps(default_dataset(), int(settings["digit"]), settings["k"])


def solver_race(settings):
    recipe = digits.Recipe(default_dataset(), settings["k"])
    names, digit = settings["solvers"], int(settings["digit"])
    return race_solvers(recipe, digit, names, settings["init"], settings["extrapolate"]).runs


def trials(settings):
    study = choose_k.Study(
        default_dataset(), settings["train"], settings["norm"], settings["seeds"]
    )
    return [choose_k.try_rank(study, k) for k in choose_k.plan(study).ranks]


@claim("paper", 1)
def _(s):
    (one, by_one), (ten, by_ten) = small_test(s), small_test(s, k=10)
    assert ten.error < one.error and by_ten.accuracy >= by_one.accuracy


@claim("paper", 2)
def _(s):
    digit = int(s["digit"])
    picture = digits.example_pixels(paper_recipe(s), digit, s["example"])
    steps = small_test(s)[0].build_up(picture, digit)
    assert (steps[-1].weights >= 0).all() and steps[-1].residual < steps[0].residual


@claim("paper", 3)
def _(s):
    assert small_test(s)[1].accuracy > 0.8


@claim("parts", 1)
def _(s):
    shared = shared_parts(paper_recipe(s))
    assert coverage(small_test(s)[0].bases) > 0.6 * shared.picture_coverage


@claim("parts", 2)
def _(s):
    shared = shared_parts(paper_recipe(s), s["shared"])
    assert coverage(shared.nmf.bases) < shared.picture_coverage / 2
    assert (
        coverage(shared.pca.bases) > 2 * coverage(shared.nmf.bases) and shared.pca.bases.min() < 0
    )


@claim("parts", 3)
def _(s):
    found = [shared_parts(paper_recipe(s), k) for k in (s["shared"], 25, 50)]
    assert all(each.pca.error < each.nmf.error for each in found)
    assert (np.diff([coverage(each.nmf.bases) for each in found]) < 0).all()


@claim("anls", 1)
def _(s):
    steps = alternation(s)
    assert min(steps.W[-1].min(), steps.H[-1].min()) >= 0 and steps.errors[-1] < 0.4


@claim("anls", 2)
def _(s):
    assert (np.diff(alternation(s).errors) <= 0).all()


@claim("anls", 3)
def _(s):
    losses = alternation(s).errors
    assert losses[0] - losses[4] > 2 * (losses[4] - losses[-1])


@claim("active-set", 1)
def _(s):
    steps = alternation(s)
    moves = column_moves(steps, from_zero=s["begin"] == "zero")[opening_column(steps)]
    assert moves.entered[1].argmax() == moves.gradient[0].argmin()


@claim("active-set", 2)
def _(s):
    steps = alternation(s)
    moves = column_moves(steps, from_zero=s["begin"] == "zero")[opening_column(steps)]
    assert moves.left.any() and moves.conditions[-1].all()


@claim("active-set", 3)
def _(s):
    columns = digit_matrix(default_dataset(), int(s["digit"]), s["columns"])
    assert measure_sharing(alternation(s).W[-1], columns).grouped.factorisations < s["columns"]


@claim("solvers", 1)
def _(s):
    runs = solver_race(s)
    assert runs["anls"].history[5] < runs["mu"].history[5]


@claim("solvers", 2)
def _(s):
    runs = solver_race(s)
    assert runs["als"].error > 1.02 * runs["anls"].error


@claim("solvers", 3)
def _(s):
    runs = solver_race(s)
    assert [runs[name].error for name in ("hals", "pg")] == pytest.approx(
        [runs["anls"].error] * 2, 0.01
    )


@claim("rank", 1)
def _(s):
    assert (np.diff([trial.error.mean for trial in trials(s)]) < 0).all()


@claim("rank", 2)
def _(s):
    tried = trials(s)
    accuracy, advice = [trial.accuracy.mean for trial in tried], choose_k.recommend(tried)
    middle = len(accuracy) // 2
    assert accuracy[middle] - accuracy[0] > 3 * abs(accuracy[-1] - accuracy[middle])
    assert advice.chosen.k == min(t.k for t in tried if t.accuracy.mean >= advice.threshold)


@claim("rank", 3)
def _(s):
    drawn = small_test_accuracy(digits.Recipe(default_dataset(), train_size=s["train"]))
    assert drawn.high - drawn.low > 0.02


def example(settings):
    return read_example(settings["example"], "persian", Setup())


@claim("read", 1)
def _(s):
    assert (example(s).text, example(s).verdict) == ("3", "sure")


@claim("read", 2)
def _(s):
    assert example(s).text == "1405"


@claim("read", 3)
def _(s):
    assert example(s).text == "" and example(s).verdict != "sure"


@pytest.fixture(params=["built-in digits", "Hoda"])
def either_data(request):
    """Lessons on digits open on Hoda once it is downloaded."""
    if request.param == "Hoda":
        request.getfixturevalue("real_data")


STEPS = [(name, n) for name, lesson in LESSONS.items() for n in range(1, len(lesson.steps) + 1)]


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_the_claim_holds(name, number, either_data):
    check, steps = CLAIMS[name, number], LESSONS[name].steps
    settings = [Settings(steps[number - 1]), Settings(steps[number - 2])]
    check(*settings[: check.__code__.co_argcount])


def test_every_lesson_loads_and_uses_only_settings_that_its_screens_have():
    assert not PROBLEMS and len(LESSONS) >= 12
    for lesson in LESSONS.values():
        assert 3 <= len(lesson.steps) <= 6 and lesson.picture
        for step in lesson.steps:
            listed = {s.key: s for s in import_module(f"pages.parts.{step.screen}.settings").ALL}
            assert set(step.controls) <= listed.keys()
            for key, texts in step.settings.items():
                listed[key].parse(texts)
