"""Linear least squares: exact solutions, their statistics, and gradient descent."""

from engine.regression.crossover import Crossover, measure_crossover
from engine.regression.descent import Descent, gradient_descent
from engine.regression.exact import MAX_DEGREE, MAX_TERMS, normal_equation
from engine.regression.fit import Fit
from engine.regression.inference import Bands, Inference, Unavailable, infer, qq_points
from engine.regression.landscape import Landscape, survey
from engine.regression.local import LocalFit, local_fit
from engine.regression.rates import Rates, learning_rates
from engine.regression.sampling import grid, plot_sample
from engine.regression.script import numpy_script
from engine.regression.synthetic import random_data, true_coefficients, true_values
from engine.regression.updates import METHODS
from engine.regression.validation import ErrorCurves, error_by_bandwidth, error_by_degree
from engine.regression.views import Contours, MovingLine, loss_contours, moving_line
from engine.regression.working import Working, correct_digits, working

__all__ = [
    "MAX_DEGREE",
    "MAX_TERMS",
    "METHODS",
    "Bands",
    "Contours",
    "Crossover",
    "Descent",
    "ErrorCurves",
    "Fit",
    "Inference",
    "Landscape",
    "LocalFit",
    "MovingLine",
    "Rates",
    "Unavailable",
    "Working",
    "correct_digits",
    "error_by_bandwidth",
    "error_by_degree",
    "gradient_descent",
    "grid",
    "infer",
    "learning_rates",
    "local_fit",
    "loss_contours",
    "measure_crossover",
    "moving_line",
    "normal_equation",
    "numpy_script",
    "plot_sample",
    "qq_points",
    "random_data",
    "survey",
    "true_coefficients",
    "true_values",
    "working",
]
