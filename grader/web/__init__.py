"""The routes and pages of the service."""
