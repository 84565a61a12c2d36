"""Least squares: exact linear solutions, curves, their statistics, and gradient descent."""

from engine.regression.analysis.cross_validation import (
    ErrorCurves,
    degrees_to_try,
    error_by_bandwidth,
    error_by_degree,
)
from engine.regression.analysis.diagnostics import (
    MAX_LOCAL_RESIDUALS,
    Residuals,
    Surface,
    prediction_surface,
    qq_points,
    residuals,
)
from engine.regression.analysis.inference import (
    INFLUENTIAL,
    AnyFit,
    Bands,
    Inference,
    Unavailable,
    error_statement,
    infer,
)
from engine.regression.analysis.script import numpy_script
from engine.regression.analysis.textbook import Working, correct_digits, working
from engine.regression.curves.log_line import LogLine, log_line
from engine.regression.curves.result import CurveFit
from engine.regression.curves.shapes import CURVES
from engine.regression.curves.solve import fit_curve
from engine.regression.descent.contours import Contours, MovingLine, loss_contours, moving_line
from engine.regression.descent.crossover import (
    CROSSOVER_MEGABYTES,
    FIXED_FEATURES,
    FIXED_ROWS,
    TUTORIAL_ROWS,
    Crossover,
    Sweep,
    Timing,
    measure_crossover,
)
from engine.regression.descent.landscape import Landscape, loss_landscape
from engine.regression.descent.rates import MAX_RATE, MIN_RATE, Rates, learning_rates
from engine.regression.descent.solve import MAX_STEPS, STARTS, Descent, gradient_descent
from engine.regression.descent.updates import METHODS
from engine.regression.exact.result import Fit
from engine.regression.exact.solve import MAX_DEGREE, MAX_TERMS, normal_equation
from engine.regression.local import LocalFit, local_fit
from engine.regression.memory import descent_megabytes, fit_megabytes
from engine.regression.model import Model, Predictions, predictions, weights_of
from engine.regression.sampling import grid, plot_sample
from engine.regression.synthetic import Recipe, random_data
from engine.regression.terms import Terms, excluding, loggable

__all__ = [
    "CROSSOVER_MEGABYTES",
    "CURVES",
    "FIXED_FEATURES",
    "FIXED_ROWS",
    "INFLUENTIAL",
    "MAX_DEGREE",
    "MAX_LOCAL_RESIDUALS",
    "MAX_RATE",
    "MAX_STEPS",
    "MAX_TERMS",
    "METHODS",
    "MIN_RATE",
    "STARTS",
    "TUTORIAL_ROWS",
    "AnyFit",
    "Bands",
    "Contours",
    "Crossover",
    "CurveFit",
    "Descent",
    "ErrorCurves",
    "Fit",
    "Inference",
    "Landscape",
    "LocalFit",
    "LogLine",
    "Model",
    "MovingLine",
    "Predictions",
    "Rates",
    "Recipe",
    "Residuals",
    "Surface",
    "Sweep",
    "Terms",
    "Timing",
    "Unavailable",
    "Working",
    "correct_digits",
    "degrees_to_try",
    "descent_megabytes",
    "error_by_bandwidth",
    "error_by_degree",
    "error_statement",
    "excluding",
    "fit_curve",
    "fit_megabytes",
    "gradient_descent",
    "grid",
    "infer",
    "learning_rates",
    "local_fit",
    "log_line",
    "loggable",
    "loss_contours",
    "loss_landscape",
    "measure_crossover",
    "moving_line",
    "normal_equation",
    "numpy_script",
    "plot_sample",
    "prediction_surface",
    "predictions",
    "qq_points",
    "random_data",
    "residuals",
    "weights_of",
    "working",
]
