"""The examples in the docs, to be run as they stand."""

import re

from . import ROOT


def examples(page, language, heading=""):
    """The blocks of code on a page, or in one section of it."""
    text = (ROOT / "docs" / page).read_text()
    section = text.partition(f"## {heading}\n")[2].partition("\n## ")[0] if heading else text
    return re.findall(rf"^```{language}\n(.*?)^```", section, re.S | re.M)
