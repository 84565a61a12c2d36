"""Non-negative matrix factorisation: one alternating loop and six update rules."""

from engine.nmf.methods import METHODS
from engine.nmf.result import Factorization
from engine.nmf.solve import factorize
from engine.nmf.starts import STARTS
from engine.stopping import StopReason

__all__ = ["METHODS", "STARTS", "Factorization", "StopReason", "factorize"]
