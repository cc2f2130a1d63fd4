"""From a file, and what people say about it, to a recording. `load` is the way in."""
