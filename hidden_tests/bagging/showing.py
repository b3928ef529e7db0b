"""The numbers that the student's code shows, wherever and however it does so."""

import re

from grader.testing import printed, variables

NUMBER = re.compile(r"(?<![\w.])(-?\d*\.?\d+(?:e[-+]?\d+)?)( ?%)?")


def numbers_shown(student):
    """Pairs of a number and its rounding error. One that is left in a variable counts too."""
    held = [*variables(student, "builtins.float").values()]
    for table in variables(student, "pandas.DataFrame").values():
        if hasattr(table, "size") and table.size <= 100:
            held += table.to_numpy().ravel().tolist()
    shown = []
    for text, percent in NUMBER.findall(" ".join([printed(student), *map(str, held)])):
        digits, _, exponent = text.partition("e")
        rounding = 0.5 * float(f"1e{int(exponent[:4] or 0) - len(digits.partition('.')[2])}")
        # Two places are asked for, so 0.8 stands for 0.80.
        shown.append((float(text), min(rounding, 0.005)))
        if percent or "." in text:
            shown.append((float(text) / 100, min(rounding / 100, 0.005)))
    return shown


def is_among(value, shown):
    return any(abs(value - number) <= rounding + 1e-6 for number, rounding in shown)


def is_drawn(drawn, x, heights):
    """As fractions or as percentages, which may have been rounded to two places."""
    return any(
        axes.shows(x, heights * scale, atol=1e-3 * scale)
        or axes.shows(x, heights.round(2) * scale, atol=1e-6)
        for axes in drawn
        for scale in (1, 100)
    )
