"""The text of an RTF note."""

import re

from medslot.errors import FormatError

_START = re.compile(r"\s*(\{\\{1,2}rtf)")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
# What is struck out, deleted or hidden, up to the end of its group or of that style.
_UNSEEN = re.compile(
    r"\\(strike|striked|deleted|v)1?(?![a-z\d])(?:(?!\\\1[0]|\\plain)(?:\\(?:par|line)\b(?!d)|\\.|[^{}\\]))*+",
    re.DOTALL,
)
_SYMBOL_FONT = re.compile(r"\\f(\d+)[^;{}]{0,80}(?:\{[^{}]{0,80}\})?\s?Symbol;")
_AS_PLAIN = str.maketrans({"\xa0": " ", "\xad": None, "\u2011": "-", "\uf06d": "µ", "\uf0b7": "•", "\0": None})


def is_rtf(text: str) -> bool:
    """Tell whether a note opens as RTF does."""
    return _START.match(text) is not None


def rtf_to_text(rtf: str) -> str:
    """Return what a word processor shows, less what is struck out, with any addenda that follow the first part."""
    if rtf.lstrip().startswith("{\\\\"):  # Its backslashes were doubled by an export.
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

    rtf = _UNSEEN.sub(lambda found: "\\par " * min(1, len(re.findall(r"\\(?:par|line)\b", found[0]))) or "{}", rtf)
    rtf = re.sub(r"\\cell\b", r"\\tab", rtf.replace("HYPERLINK", ""))  # The library would print each link's address.
    rtf = re.sub(r"(?<=\d)(\{?\\super ?)(?=\d)", r"^\1", rtf)  # 10 to the 6th must not become 106.
    for font in set(_SYMBOL_FONT.findall(rtf)[:10]):  # In that font an m is a micro sign, so mg is µg.
        rtf = re.sub(rf"(\\f{font}(?:\\[a-z]+-?\d*){{0,20}})(?: m|\s?\\'6d)", r"\1\\uc0\\u181\\uc1 ", rtf)
    rtf = re.sub(r"(?<!\\)(?=\\f\d)", "\n", rtf)  # The library's search for fonts is quadratic in a line.
    try:
        text: str = striprtf.rtf_to_text(rtf, errors="replace")
        # A character beyond the first 65,536 is written as two halves.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\t\n", "\n")
    except (ValueError, TypeError, LookupError, OverflowError):
        raise FormatError("its RTF is damaged. Export it again, or as plain text.") from None
