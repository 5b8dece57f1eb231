"""The machine, not the game: the host key, settings, Wi-Fi, updates and backups."""
