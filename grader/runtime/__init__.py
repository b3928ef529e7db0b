"""The trusted side of a sandbox: starting it, running cells in it and calling into it."""
