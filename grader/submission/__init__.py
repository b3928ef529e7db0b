"""From the files that a student hands in to the source text that is run."""
