"""Builds a Gradescope autograder, and is what that autograder runs."""
