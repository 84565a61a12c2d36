"""From a user's matrix to parts that can be read: their number, their scale and their stability."""

from engine.nmf.analysis.parts import Parts, find_parts
from engine.nmf.analysis.rank import RankChoice, choose_rank
from engine.nmf.analysis.stability import Stability, match, stability

__all__ = ["Parts", "RankChoice", "Stability", "choose_rank", "find_parts", "match", "stability"]
