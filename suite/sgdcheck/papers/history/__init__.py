"""SGD with historical errors."""

SECTIONS: list[str] = []
