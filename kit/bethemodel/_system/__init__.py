"""What the kit needs of the operating system: its private folder, files and child processes."""
