"""Testing the devices from a page."""
