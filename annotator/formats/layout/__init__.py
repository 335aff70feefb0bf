"""From the lines and blocks of pages to a reading text. The readers of paged formats share it."""
