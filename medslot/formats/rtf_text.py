"""The text of an RTF note."""

import re
from collections.abc import Iterator

from medslot.errors import FormatError

_START = re.compile(r"\{\\{1,2}rtf")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_UNSEEN = re.compile(r"\\(strike|striked|deleted|v)(\d?)(?![a-z\d]) ?")
_TOKEN = re.compile(r"\\[a-zA-Z]++-?\d*+ ?|\\.|[{}]|[^\\{}]++", re.DOTALL)
_LINE_END = re.compile(r"\\(?:par|line|cell|row) ?")
# The library would pass over text boxes, run cells and columns together, and print each link's address.
_REWRITES = (
    (r"\\(?:cell|nestcell)\b", r"\\tab"),
    (r"\\(?:column|nestrow)\b", r"\\par"),
    (r"\\(?:shp|\*\\shpinst)\b ?|HYPERLINK", ""),
    (r"\\shptxt\b", r"\\par"),
    (r"(?<=\d)(\{?\\super ?)(?=\d+(?:\}|\\nosupersub ?)/)", r" \1"),  # 1 1/2, with its numerator raised.
    (r"(?<=\d)(\{?\\super ?)(?=\d)", r"^\1"),  # 10 to the 6th must not become 106.
)
_SYMBOL_FONT = re.compile(r"\\f(\d+)[^;{}]{0,80}(?:\{[^{}]{0,80}\})?\s?Symbol;")
_AS_PLAIN = str.maketrans(
    {"\xa0": " ", "\xad": None, "\u2011": "-", "\uf06d": "µ", "\uf0b7": "•", "\0": None, "\ufeff": None}
)


def is_rtf(text: str) -> bool:
    """Tell whether a note is RTF, or holds some below a plain heading."""
    return "rtf" in text and _START.search(text) is not None


def rtf_to_text(rtf: str) -> str:
    """Return what a word processor shows, less what is struck out, with any addenda that follow the first part."""
    if "{\\rtf" not in rtf:  # Its backslashes were doubled by an export.
        rtf = re.sub(r"\\(.)", lambda found: {"\\": "\\", "n": "\n", "r": ""}.get(found[1], found[1]), rtf)
    parts, start, depth = [], 0, 0
    for brace in _BRACE.finditer(rtf):
        if brace[0] == "{" and (depth or rtf.startswith("{\\rtf", brace.start())):
            if not depth:
                parts.append(rtf[start : brace.start()])
                start = brace.start()
            depth += 1
        elif brace[0] == "}" and depth and not (depth := depth - 1):
            parts.append(_document_text(rtf[start : brace.end()]))
            start = brace.end()
    parts.append(_document_text(rtf[start:]) if depth else rtf[start:])
    texts = (part.translate(_AS_PLAIN).strip("\r\n") for part in parts)
    return "\n".join(text for text in texts if text.strip())


def _document_text(rtf: str) -> str:
    from striprtf import striprtf

    rtf = "".join(_seen(rtf)) if _UNSEEN.search(rtf) else rtf
    for pattern, replacement in _REWRITES:
        rtf = re.sub(pattern, replacement, rtf)
    for font in set(_SYMBOL_FONT.findall(rtf)[:10]):  # In that font an m is a micro sign, so mg is µg.
        rtf = re.sub(rf"(\\f{font}(?:\\[a-z]+-?\d*){{0,20}})(?: m|\s?\\'6d)", r"\1\\uc0\\u181\\uc1 ", rtf)
    rtf = re.sub(r"(?<!\\)(?=\\f\d)", "\n", rtf)  # The library's search for fonts is quadratic in a line.
    encoding = "mac_roman" if rtf.startswith("{\\rtf1\\mac") else "cp1252"
    rtf = rtf.replace("\\ansicpg10000", "")  # Python has no such name for the Mac's code page.
    try:
        text: str = striprtf.rtf_to_text(rtf, encoding, errors="replace")
        # A character beyond the first 65,536 is written as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\t\n", "\n")
    except (ValueError, TypeError, LookupError, OverflowError):
        raise FormatError("its RTF is damaged. Export it again, or as plain text.") from None


def _seen(rtf: str) -> Iterator[str]:
    """Yield the tokens that are not struck out, deleted or hidden. A style holds in the groups inside its own."""
    styles: list[frozenset[str]] = [frozenset()]
    for token in _TOKEN.findall(rtf):
        was_seen = not styles[-1]
        if token == "{":
            styles.append(styles[-1])
        elif token == "}" and len(styles) > 1:
            styles.pop()
        elif style := _UNSEEN.fullmatch(token):
            styles[-1] = styles[-1] - {style[1]} if style[2] == "0" else styles[-1] | {style[1]}
        elif token.rstrip() == "\\plain":
            styles[-1] = frozenset()
        if was_seen or not styles[-1] or token in ("{", "}", "\\*") or _LINE_END.fullmatch(token):
            yield token
