"""The parts of the Solvers screen."""
