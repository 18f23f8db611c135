"""The one way to cut text into tokens. Stored models depend on it."""

import re

_HAN = r"\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_LETTER = rf"[^\W\d_{_HAN}]"
TOKEN = re.compile(rf"{_LETTER}+(?:[\u0300-\u036f]+{_LETTER}*)*|\d+(?:\.\d+|,\d{{3}}(?!\d))*|(?<![\w.])\.\d+|\S")
"""A run of letters, a number with its decimals and thousands, or one other character."""
