"""`lsqlab factorize FILE_OR_FOLDER`: the non-negative parts of a matrix or of pictures."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from engine.cli.terminal import print_json, printable, progress_bar
from engine.data.matrices import NEGATIVES, load_matrix, non_negative
from engine.data.matrices.writing import save
from engine.errors import InputError
from engine.nmf.analysis import RankChoice, Stability, choose_rank, find_parts, stability
from engine.nmf.analysis.parts import STARTS_AFTER_SEARCH
from engine.nmf.analysis.study import Study
from engine.progress import stage

_NAMES_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="FILE_OR_FOLDER",
        help="a table, a .npy, .npz or Matrix Market file, or a ZIP or folder of pictures",
    )
    add("--k", type=int, help="the number of parts; default: chosen by held-out error")
    add("--out", type=Path, metavar="FOLDER", help="save W.csv, H.csv, groups.csv and filled.csv")
    add("--sparsity", type=float, default=0.0, metavar="S", help="0.01 is mild, 1 strong")
    add("--seed", type=int, default=0, help="draws the start and the hidden cells; default: 0")
    add("--starts", type=int, metavar="N", help="keep the best of N; default: 1 with --k, else 5")
    add("--stability", action="store_true", help="compare the parts with those of other starts")
    add("--samples", choices=("rows", "columns"), help="default: as the names suggest")
    add("--negatives", choices=NEGATIVES, help="what to do about negative values")
    add("--sheet", "--array", metavar="NAME", help="of a workbook or .npz; default: the first")
    add("--decimal", choices=".,", metavar="MARK", help="'.' or ',', for values such as 1,234")


def run(arguments: argparse.Namespace) -> int:
    k, seed, sparsity = arguments.k, arguments.seed, arguments.sparsity
    choice = steadiness = None
    with progress_bar() as progress:
        reading = stage(progress, 0, 0.2)
        matrix = load_matrix(arguments.source, arguments.sheet, arguments.decimal, reading)
        matrix = non_negative(matrix, arguments.negatives)
        flipped = arguments.samples == "rows" if arguments.samples else matrix.samples_in_rows
        if flipped and matrix.picture:
            raise InputError("Each picture is a column; leave out --samples.")
        matrix = matrix.transposed if flipped else matrix
        if k is None:
            choice = choose_rank(matrix.known, seed=seed, progress=stage(progress, 0.2, 0.7))
            k = choice.k
        starts = STARTS_AFTER_SEARCH if choice else 1
        starts = starts if arguments.starts is None else arguments.starts
        parts = find_parts(matrix.known, k, sparsity, seed, starts, stage(progress, 0.7, 0.9))
        if arguments.stability:
            steadiness = stability(matrix.known, parts, progress=stage(progress, 0.9, 1))
    study = Study(matrix, parts, flipped)
    if arguments.out:
        save(study.files(), arguments.out, arguments.source)
    if arguments.json:
        print_json(_summary(study, choice, steadiness))
        return 0
    for line in _report(study, choice, steadiness):
        print(printable(line))
    if arguments.out:
        print(printable(f"Saved {', '.join(study.files())} in {arguments.out}."))
    return 0


def _summary(
    study: Study, choice: RankChoice | None, steadiness: Stability | None
) -> dict[str, object]:
    (rows, columns), (W, H) = study.names, study.factors
    return {
        "k": study.parts.k,
        "error": study.parts.error,
        "rows": rows,
        "columns": columns,
        "W": W.tolist(),
        "H": H.tolist(),
        "samples": "rows" if study.flipped else "columns",
        "groups": (study.parts.groups + 1).tolist(),
        "picture": study.matrix.picture,
        "blanks": study.matrix.blanks,
        "held_out_errors": choice and choice.held_out.tolist(),
        "stability": steadiness and steadiness.similarity.mean(axis=0).tolist(),
        "notes": study.matrix.notes,
    }


def _report(study: Study, choice: RankChoice | None, steadiness: Stability | None) -> Iterator[str]:
    matrix, parts, (rows, columns) = study.matrix, study.parts, study.names
    sample = "row" if study.flipped else "column"
    yield f"NMF of {len(rows):,} rows and {len(columns):,} columns, with one sample a {sample}"
    yield from matrix.notes
    if matrix.blanks:
        yield f"Blank cells, which the fit leaves out: {matrix.blanks:,}."
    how = ", chosen by the error on held-out cells" if choice else ""
    yield f"k = {parts.k}{how}"
    if choice and choice.at_limit:
        yield "The search stops there, with the error still falling; --k can ask for more."
    yield f"Relative error: {parts.error:.4g}"
    tops = parts.top(_NAMES_SHOWN)
    for part, (share, members) in enumerate(zip(parts.shares, study.members(), strict=True)):
        yield ""
        yield f"Part {part + 1}: {share:.1%} of the weight"
        if not matrix.picture:
            names = (matrix.rows[row] for row in tops[part] if parts.W[row, part])
            yield f"  Highest at: {', '.join(names)}"
        examples = ", ".join(members[:_NAMES_SHOWN] + ["..."] * (len(members) > _NAMES_SHOWN))
        yield f"  Largest in {len(members):,} of the samples{': ' * bool(members)}{examples}"
        if steadiness:
            cosines = steadiness.similarity[:, part]
            yield f"  Cosine to other starts: mean {cosines.mean():.3f}, least {cosines.min():.3f}"
