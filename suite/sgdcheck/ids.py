"""Ids of claims, theorems and figures. They become file names, anchors and shell words."""

import re

ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}"


def require_id(text: str) -> None:
    if not re.fullmatch(ID_PATTERN, text):
        raise ValueError(f"{text!r} is no id: use up to 100 letters, digits, '.', '_' and '-'")
