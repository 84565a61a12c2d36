"""The files of the real digit sets: their formats, where they come from, and fetching them."""
