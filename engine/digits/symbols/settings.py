"""Every number that shapes the symbol model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Part of the cache key: a change here trains the model again."""

    revision: int = 7  # stands for the code; raise it when that changes what is learned

    batch: int = 50  # rows that share a camera
    lengths: tuple[int, ...] = (1, 1, 1, 2, 2, 3, 3, 4)  # digits a row, batch by batch
    batches: tuple[int, int] = (96, 168)  # Persian, Western
    miscuts: float = 0.55  # kept for each symbol
    whole: float = 0.8  # a run that shares this much of its ink and a symbol's is that symbol
    miscut: float = 0.68  # and one that shares less than this is a miscut

    # What a unit of each of `Pieces.placements` counts for, beside a shape of length 1.
    placement: tuple[float, ...] = (
        0.8,
        0.4,
        1,
        0.4,
        0.4,
        0.17,
        0.17,
        0.17,
        0.17,
        0.17,
        0.4,
        0.4,
        1.8,
    )

    anchors: tuple[int, int] = (2200, 3000)  # Persian, Western
    script_anchors: int = 2000
    ridge: float = 0.02
    trial_ridge: float = 0.1

    sharpness: float = 11.0  # a lead of one in score is odds of e to this power
    script_sharpness: float = 5.0


SETTINGS = Settings()
