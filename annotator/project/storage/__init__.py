"""The project file: its tables, its log of steps, and its backups."""
