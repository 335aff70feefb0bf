"""From the parts of a date to the days that it may mean."""
