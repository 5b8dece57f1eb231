"""Who sits where, joining, claims and the table code."""
