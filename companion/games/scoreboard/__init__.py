"""The scorepad, for any other game on the shelf."""
