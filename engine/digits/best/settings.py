"""Every number that shapes the best model, chosen by cross-validation within the training sets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """Part of the cache key: a change here trains the models again."""

    revision: int = 3  # stands for the code; raise it when that changes what is learned

    # Features
    side: int = 32  # pixels of the normalised square
    span: float = 4.6  # standard deviations of the ink that it shows
    deslant: float = 0.65  # the share of the slant taken out
    proportion: float = 0.5  # from filling the square (0) to keeping the shape (1)
    blur: float = 0.7  # pixels
    directions: int = 12
    grid: int = 7
    pool: float = 0.55  # grid cells

    # NMF
    parts: int = 192
    parts_sample: int = 4000  # digits factorised
    iterations: int = 15
    sweeps: int = 12  # of coordinate descent, to find one digit's mix of parts

    # Read-out
    gamma: float = 1.0  # the kernel is exp(−gamma · distance²)
    ridge: float = 0.015
    trial_anchors: tuple[int, ...] = (500, 700, 700, 700)  # added by each trial fit
    anchors: int = 5000  # training digits in the final fit
    variant_anchors: int = 2000  # distorted copies in it
    generated_anchors: int = 1000  # generated digits in it, at most
    generated_margin: float = 0.55  # a generated digit that leads by this much is left out
    variant_ridge: float = 0.04  # a variant's label is less certain
    variant_margin: float = 0.15  # the lead at which a variant teaches most

    # Variants
    generated_share: float = 0.15  # of the number of training digits
    distortions: int = 2  # of each anchor
    turn: float = 0.08  # radians; this and the next three are standard deviations
    shear: float = 0.09
    stretch: float = 0.09
    bend: float = 0.07
    pen: float = 0.2  # the largest shift of the grey level that counts as the ink's edge


SETTINGS = Settings()
