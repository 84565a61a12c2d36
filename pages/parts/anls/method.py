"""Each tab's formula, and the words that define its symbols."""

from engine.digits.anls_steps import HalfSteps
from pages.parts.language import say
from pages.parts.ui import tex


def matrix(steps: HalfSteps) -> tuple[str, str]:
    (m, n), k = steps.A.shape, steps.W.shape[2]
    return (
        rf"A_{{{m} \times {n}}} \approx W_{{{m} \times {k}}}\, H_{{{k} \times {n}}},"
        r"\quad W, H \ge 0",
        say(
            "Non-negative matrix factorisation (NMF) writes the pictures *A* as basis images "
            "*W* times weights *H*. Alternating non-negative least squares (ANLS) finds them "
            "(Kim and Park, 2008)."
        ),
    )


def half_steps(steps: HalfSteps) -> tuple[str, str]:
    (m, n), k = steps.A.shape, steps.W.shape[2]
    return (
        rf"\min_{{H_{{{k} \times {n}}} \ge 0}} \|A - WH\| \;\rightleftarrows\;"
        rf"\min_{{W_{{{m} \times {k}}} \ge 0}} \|A - WH\|",
        say(
            "ANLS (Kim and Park, 2008) solves in turn for the weights *H* and the basis "
            "images *W* of the pictures *A*. ‖ ‖ is the root of the sum of all squared "
            "entries."
        ),
    )


def active_set(steps: HalfSteps, column: int) -> tuple[str, str]:
    return (
        rf"\min_{{h \ge 0}} \tfrac12 \|a_{{{column}}} - Wh\|^2, \quad"
        rf" g = W^\top (Wh - a_{{{column}}})",
        say(
            "*a* is one picture, and *h* its weights for the {k} basis images *W*; *g* holds "
            "their slopes. The active-set method (Lawson and Hanson, 1974) finds which "
            "weights must be zero.",
            k=steps.W.shape[2],
        ),
    )


def groups(k: int, columns: int) -> tuple[str, str]:
    return (
        r"(W_P^\top W_P)\, h_P = W_P^\top a, \quad "
        rf"a = a_1, \dots, a_{{{tex.count(columns)}}}",
        say(
            "This is the normal equation on a passive set *P*, some of the {k} basis images "
            "*W*. Pictures *a* with the same *P* share its matrix (Van Benthem and Keenan, "
            "2004).",
            k=k,
        ),
    )
