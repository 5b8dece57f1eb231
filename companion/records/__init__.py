"""A game as its header and moves. Live play, the history and `replay` all read it the same way."""
