"""What the commands that take a whole class have in common, and the batch itself."""
