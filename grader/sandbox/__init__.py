"""Confinement and limits. The warm server loads this, so it needs only what a kernel has."""
