"""The test author's API. docs/test-api.md describes every name here."""

from grader.runtime.remote import Handle, StudentError
from grader.testing.chance import plausible_count
from grader.testing.declaring import marks
from grader.testing.inside import build, estimators, keep, record_fits, run_inside
from grader.testing.notebook import follow_through, prelude, printed, read_file, variables
from grader.testing.plots import Axes, Series, figures
from grader.testing.spies import Spy, SpyLearner
from grader.testing.values import as_matrix, as_number, as_vector, assert_close, expect, unpack

__all__ = [
    "Axes",
    "Handle",
    "Series",
    "Spy",
    "SpyLearner",
    "StudentError",
    "as_matrix",
    "as_number",
    "as_vector",
    "assert_close",
    "build",
    "estimators",
    "expect",
    "figures",
    "follow_through",
    "keep",
    "marks",
    "plausible_count",
    "prelude",
    "printed",
    "read_file",
    "record_fits",
    "run_inside",
    "unpack",
    "variables",
]
