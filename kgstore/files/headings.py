"""A column's name, plain or annotated as neo4j-admin and Gremlin write it: `born:int`, `:ID(Film)`."""

import re
from typing import NamedTuple

_ANNOTATED = re.compile(
    r"(?P<name>.*):(?P<kind>id|start_id|end_id|label|type|ignore|string|int|long|short|byte|char|float|double"
    r"|bool|boolean|date|time|datetime|localtime|localdatetime|duration|point)"
    r"(?P<list>\[\])?(?:\((?P<space>.*)\))?(?:\{(?P<options>.*)\})?",
    re.IGNORECASE,
)
_MARKS = {
    **dict.fromkeys((":id", "~id", "_id"), "id"),
    **dict.fromkeys((":start_id", "~from", "_start"), "head"),
    **dict.fromkeys((":end_id", "~to", "_end"), "tail"),
    **dict.fromkeys((":type", "_type", "labele"), "relation"),
    **dict.fromkeys((":label", "~label", "_labels", "labelv"), "label"),
    ":ignore": "ignored",
}


class Heading(NamedTuple):
    name: str
    mark: str = ""  # the role that the heading states
    type: str = ""
    is_list: bool = False
    space: str = ""  # goes before each id, which is unique only within its space
    label: str = ""  # of every node in the table

    @classmethod
    def of(cls, cell: str) -> "Heading":
        found = _ANNOTATED.fullmatch(cell)
        if not found or (found["name"] and found["kind"] in {"label", "type"}):  # such as rdfs:label
            return cls(cell, _MARKS.get(cell.casefold(), ""))
        mark = _MARKS.get(f":{found['kind'].lower()}", "")
        label = re.search(r"\blabel\s*:\s*['\"]?([^,'\"]+)", found["options"] or "")
        return cls(
            found["name"],
            mark,
            "" if mark else found["kind"].lower(),
            bool(found["list"]),
            f"{found['space']}:" if found["space"] else "",
            label[1].strip() if label else "",
        )

    @property
    def word(self) -> str:
        """The name in lower case and without separators, so that `Source ID` is `source_id`."""
        return re.sub(r"[\W_]", "", self.name.casefold())
