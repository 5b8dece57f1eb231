"""Games' and dialogs' style sheets load on demand and then stay, so any two can meet on one page."""

import re
from collections import defaultdict
from pathlib import Path

WEB = Path(__file__).parents[2] / "web"
# A class that is a whole selector.
CLASS = re.compile(r"(?:^|[{},])\s*\.([\w-]+)\s*(?=[{,])", re.MULTILINE)


def test_a_class_that_loads_on_demand_is_styled_by_one_sheet():
    sheets = defaultdict(set)
    for path in WEB.glob("*/**/*.css"):
        for name in CLASS.findall(path.read_text()):
            sheets[name].add(path.relative_to(WEB))
    on_demand = {name for name, paths in sheets.items() if any(each.parts[0] != "pages" for each in paths)}
    assert "keypad" in on_demand
    assert {name: sheets[name] for name in on_demand if len(sheets[name]) > 1} == {}
