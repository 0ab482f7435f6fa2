"""What an author runs: executing posts, syncing them, and storing experiments and pictures."""
