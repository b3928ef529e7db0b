"""A Jupyter notebook autograder whose tests run outside the student's process."""

import sys

# Jupyter installs this, and nbformat's jsonschema then spends over a second of every process's
# start on a grammar for IRIs, which notebooks do not use. None makes the optional import fail.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
