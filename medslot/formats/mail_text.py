"""The body of a note that is stored as a mail message, or as Word's single-file web page."""

import re
from email import message_from_bytes

from medslot.errors import FormatError
from medslot.formats.decoding import decode

_MIME = re.compile(r"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+){0,200}?(?:MIME-Version|Content-Transfer-Encoding):", re.I)


def is_mail(text: str) -> bool:
    """Tell whether a note opens with MIME headers. A message pasted with only its From and To is plain already."""
    return _MIME.match(text) is not None


def mail_to_text(mail: str) -> str:
    """Return the plain body, or else the HTML one. Encoded, a line may end inside a number: "10=", "00 mg"."""
    parts = list(message_from_bytes(mail.encode(errors="replace")).walk())
    for kind in "text/plain", "text/html":
        bodies = [part.get_payload(decode=True) for part in parts if part.get_content_type() == kind]
        if texts := [decode(body, "its body") for body in bodies if isinstance(body, bytes) and body.strip()]:
            return "\n".join(texts)
    raise FormatError("it is a mail message with no text. Export its attachment as text.")
