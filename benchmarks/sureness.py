"""Where "sure" ends: `python -m benchmarks.sureness` tries limits for engine.digits.reading.result.

It reads the development half of the real pictures, which the model never learns from. The half
that is kept aside has no say.
"""

from itertools import product
from unittest.mock import patch

from benchmarks import written
from engine.data.images import load_picture
from engine.digits.reading import Reader, result
from engine.digits.reading.ink.search import find_writing

CONFIDENCES = (0.8, 0.85, 0.9, 0.95)
SCORES = (0.4, 0.5, 0.6)


def main():
    reader = Reader.load()
    for kind in ("digits", "cells"):
        texts = written.labelled(kind, kept_aside=False)
        pictures = [(picture, find_writing(picture.image)) for picture in map(load_picture, texts)]
        for confidence, score in product(CONFIDENCES, SCORES) if texts else ():
            with patch.multiple(result, MIN_CONFIDENCE=confidence, MIN_SCORE=score):
                readings = [reader._read(*each).without_pictures() for each in pictures]
            tally = written.Tally(readings, list(texts.values()))
            print(f"{kind}, confidence {confidence}, score {score}: {tally}")


if __name__ == "__main__":
    main()
