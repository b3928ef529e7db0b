"""A Jupyter notebook autograder whose tests run outside the student's process."""
