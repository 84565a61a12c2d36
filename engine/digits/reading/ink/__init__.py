"""Finding the ink in a picture and cutting it into digits."""
