"""The parts of the Factor screen."""
