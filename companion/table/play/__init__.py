"""Starting and putting away games, moves, and bots' turns."""
