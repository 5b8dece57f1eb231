"""From button edges and scans to commands."""
