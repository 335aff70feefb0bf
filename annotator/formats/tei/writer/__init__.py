"""From decisions to TEI: spliced into a source, or composed anew."""
