"""Messages, and the catalogues that put them into words."""
