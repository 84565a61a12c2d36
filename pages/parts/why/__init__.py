"""The parts of the Why screen."""
