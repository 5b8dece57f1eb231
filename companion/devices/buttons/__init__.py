"""Buttons, and the pins on the header that they can be wired to."""
