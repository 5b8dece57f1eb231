"""Past games and leagues. It only reads, and needs no live table."""
