"""SGD with historical errors."""

TITLE = "SGD with historical errors"
SECTIONS: list[str] = []
