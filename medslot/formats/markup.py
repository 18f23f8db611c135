"""The plain text of a note that is stored as HTML, RTF or mail, or with escapes and garbled characters."""

import re
from html import unescape
from html.entities import name2codepoint

from medslot.errors import FormatError
from medslot.formats.html_text import html_to_text, is_html
from medslot.formats.mail_text import is_mail, mail_to_text
from medslot.formats.rtf_text import is_rtf, rtf_to_text

_HL7 = re.compile(r"\\(\.(?:br|ce|fi|nf|(?:sp|in|ti|sk) ?[-+]?\d*)|X(?:[0-9A-Fa-f]{2})+|[EFHNRST])\\")
_HL7_DELIMITERS = {
    "E": "\\",
    "F": "|",
    "R": "~",
    "S": "^",
    "T": "&",
    ".br": "\n",
    ".sp": "\n\n",
    ".ce": "\n",
    ".sk": " ",
}
_PATH = r"(?:\b[A-Za-z]:|(?<!\S)\\(?=\\))(?:\\[\w$.-]{1,80}){1,20}"
_ESCAPE = re.compile(
    rf'(?P<path>{_PATH})|(?P<escape>\\{{1,4}}(?:r\\{{1,4}}n|[nrt"]|x[89a-f][0-9a-f]'
    r"|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}))"
)
_SURELY_A_PATH = re.compile(r"\\[^nrt]|\.[A-Za-z]{3,4}$")
_ESCAPED = {"n": "\n", "r": "\n", "t": "\t", '"': '"'}
# A backslash between two words may be a slash typed wrong: "pain\nausea".
_SURELY_A_BREAK = re.compile(r"(?<![A-Za-z])\\n|\\n(?![a-z])|\\r\\")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z]{2,8}\d{0,2}));")
_PYTHON_BYTES = re.compile(r"""b(['"])(.*)\1""")
# UTF-8 that some system took for Windows-1252, so that µ is Âµ.
_GARBLED = re.compile(r"[ÂÃÎâ][^\x00-\x7f]")
_ENCODED = re.compile(r"%PDF-.*|(?:\\x)?(?=\S*\d)(?:[A-Za-z0-9+/]{60,}+\s*+)++[A-Za-z0-9+/=]*+\s*+", re.DOTALL)
_MOST_LAYERS = 3


def plain_text(text: str) -> str:
    """Return a note as its author saw it. One that holds no markup comes back as it is."""
    for _ in range(_MOST_LAYERS):  # Each system that a note went through may have wrapped it again.
        if (plain := _unwrapped(text)) == text:
            break
        text = plain
    if _ENCODED.fullmatch(text):
        raise FormatError("it is stored as base64, hex or PDF, not as text. Decode it in the export.")
    if not text.isascii() and _GARBLED.search(text):
        from ftfy import fix_encoding

        return fix_encoding(text)
    return text


def _unwrapped(text: str) -> str:
    if "ocf_blob" in text[-12:]:  # Cerner ends a blob with it.
        text = text.rpartition("ocf_blob")[0]
    if is_mail(text):
        return mail_to_text(text)
    if is_rtf(text):
        return rtf_to_text(text)
    if "\\" in text:
        text = _without_hl7(text)
        if is_rtf(text):
            return text
        if found := _PYTHON_BYTES.fullmatch(text):  # As pandas writes a column of blobs.
            text = _ESCAPE.sub(_unescaped, found[2])
        elif "\\n" in text or "\\r" in text:
            text = _without_escapes(text)
    if "_x000" in text:  # A line break, in a cell read from Excel.
        text = re.sub(r"_x000D_(?:\n|_x000A_)?|_x000A_", "\n", text)
    if "<" in text and is_html(text):
        return html_to_text(text)
    return _ENTITY.sub(_character, text) if "&" in text else text


def _without_hl7(text: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        code = found[1]
        if code.startswith("X"):
            return bytes.fromhex(code[1:]).lstrip(b"\0").decode("cp1252", "replace")
        return _HL7_DELIMITERS.get(code[:3], "")

    codes = {code[0] for code in _HL7.findall(text)}
    is_hl7 = codes & {".", "X", "E"} or (codes and not re.search(_PATH, text))
    return _HL7.sub(replacement, text) if is_hl7 else text


def _unescaped(found: re.Match[str]) -> str:
    if found["path"]:
        return found[0] if _SURELY_A_PATH.search(found[0]) else found[0][0] + _ESCAPE.sub(_unescaped, found[0][1:])
    code = found[0].lstrip("\\")
    return chr(int(code[1:], 16)) if code[0] in "ux" else _ESCAPED[code[0]]


def _without_escapes(text: str) -> str:
    has_real_breaks = "\n" in text.strip()
    if has_real_breaks and not _SURELY_A_BREAK.search(re.sub(_PATH, "", text)):
        return text
    if not has_real_breaks and not re.search(r"\\n|\\r(?![a-z]+\b(?!:))", text):  # "and\rectal" has no line break.
        return text
    return _ESCAPE.sub(_unescaped, text)


def _character(entity: re.Match[str]) -> str:
    """HTML 5 has entities that are ordinary shorthand, as in "am&pm;", so only HTML 4's are known."""
    is_known = entity[1] is None or entity[1] in name2codepoint or entity[1] == "apos"
    return unescape(entity[0]).replace("\xa0", " ") if is_known else entity[0]
