"""Dating a folder of volumes, checking its catalogue, and writing the tables."""
