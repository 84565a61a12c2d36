"""The choice of data, which several screens share."""
