"""What each screen is shown, and who is listening."""
