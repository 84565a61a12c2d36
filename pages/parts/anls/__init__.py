"""The parts of the ANLS screen."""
