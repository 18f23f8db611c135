"""The notes in FHIR DocumentReferences and DiagnosticReports, from bulk NDJSON or Bundles, as flat objects."""

import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Iterator
from email.message import Message
from typing import Any

from medslot.errors import FormatError, MedslotError
from medslot.formats.decoding import decode, known_encoding
from medslot.formats.reading import Failure, ReadOptions, shown_id

Json = dict[str, Any]

_DATES = {
    "DocumentReference": ("date", "context.period.start", "period.start", "content.attachment.creation", "created"),
    "DiagnosticReport": ("effectiveDateTime", "effectivePeriod.start", "issued"),
}
# A resource's attachments are one document in several formats, and these are read, best first.
_TEXT_TYPES = (
    *("text/plain", "text/markdown", "text/html", "application/xhtml+xml"),
    *("text/rtf", "application/rtf", "text/richtext"),
)
_OTHER_COLUMNS = {
    "resourceType": ("resourceType",),
    "status": ("status",),
    "docStatus": ("docStatus",),
    "type": ("type.text", "type.coding.display", "code.text", "code.coding.display"),
    "category": ("category.text", "category.coding.display"),
    "encounter": ("context.encounter.reference", "encounter.reference"),
    "author": ("author.reference", "performer.reference"),
}
_REFERENCE = re.compile(r"^(?:urn:uuid:|(?:.*/)?(?:Patient|Binary)/|Patient\?identifier=(?:.*\|)?|#)|/_history/.*")


def with_fhir_notes(values: Iterable[tuple[str, Any]], name: str, options: ReadOptions) -> Iterator[tuple[str, Any]]:
    """Put notes and Failures in place of the FHIR resources among some JSON values, and say which were passed over."""
    counts: Counter[str] = Counter()
    for place, value in values:
        if not (isinstance(value, dict) and "resourceType" in value) or isinstance(value.get("text"), str):
            yield place, value
            continue
        resources = list(resources_in(value))
        binaries = {bare_id(r.get("id")): r for r in resources if r.get("resourceType") == "Binary"}
        # A transaction refers to a patient by the entry's address, which need not be the patient's id.
        patients = {
            bare_id(entry.get("fullUrl")): first_text(entry, "resource.id")
            for entry in objects_in(value.get("entry"))
            if first_text(entry, "resource.resourceType") == "Patient"
        }
        for resource in resources:
            key = shown_id(first_text(resource, "id") or "") or place
            if first_text(resource, "resourceType") not in _DATES:
                counts["with no note"] += resource.get("resourceType") != "Binary"
            elif "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
                options.warn(f"skipped {key}: entered in error")
                counts["entered in error"] += 1
            elif resource["resourceType"] == "DiagnosticReport" and not resource.keys() & {
                "presentedForm",
                "conclusion",
            }:
                counts["with no note"] += 1
            else:
                try:
                    note = _note(resource, binaries, options.encoding)
                    yield place, note | {"patient": patients.get(note["patient"]) or note["patient"]}
                except FormatError as error:
                    yield place, Failure(key, str(error))
    for kind, count in (+counts).items():
        options.warn(f"{name}: skipped {count:,} FHIR resource{'' if count == 1 else 's'} {kind}")


def resources_in(value: Json) -> Iterator[Json]:
    waiting = [value]
    while waiting:
        resource = waiting.pop()
        if resource.get("resourceType") != "Bundle":
            yield resource
            continue
        for entry in reversed(objects_in(resource.get("entry"))):
            # In a transaction, a resource may be known only by its entry's address.
            waiting += [{"id": bare_id(entry.get("fullUrl"))} | inner for inner in objects_in(entry.get("resource"))]


def _note(resource: Json, binaries: dict[str, Json], encoding: str | None) -> Json:
    attachments = objects_in(resource.get("presentedForm"))
    attachments += [
        item for content in objects_in(resource.get("content")) for item in objects_in(content.get("attachment"))
    ]
    binaries = binaries | {bare_id(inner.get("id")): inner for inner in objects_in(resource.get("contained"))}
    attachments = [
        item if item.get("data") else item | binaries.get(bare_id(item.get("url")) or "#", {}) for item in attachments
    ]
    conclusion = None if attachments else first_text(resource, "conclusion")
    return {
        "id": first_text(resource, "id"),
        "text": conclusion or _attached_text(attachments, encoding),
        "patient": bare_id(first_text(resource, "subject.reference"))
        or first_text(resource, "subject.identifier.value"),
        "date": first_text(resource, *_DATES[resource["resourceType"]]),
        **{column: first_text(resource, *paths) for column, paths in _OTHER_COLUMNS.items()},
    }


def _attached_text(attachments: list[Json], encoding: str | None) -> str:
    inline = [(_media_type(item), item["data"]) for item in attachments if isinstance(item.get("data"), str)]
    for kind in _TEXT_TYPES:
        if texts := [_decoded(data, media, encoding) for media, data in inline if media.get_content_type() == kind]:
            return "\n".join(dict.fromkeys(texts))
    if inline:
        kind = "a PDF file, " if inline[0][0].get_content_type() == "application/pdf" else ""
        raise FormatError(f"its attachment is {kind}not text. Export the note as text, HTML or RTF.")
    problem = (
        "its attachment is only a link" if any(item.get("url") for item in attachments) else "it has no attachment"
    )
    raise FormatError(f"{problem}. Export the notes with their content in attachment.data.")


def _media_type(attachment: Json) -> Message:
    media = Message()
    media["Content-Type"] = " ".join((first_text(attachment, "contentType") or "text/plain").split())
    return media


def _decoded(data: str, media: Message, encoding: str | None) -> str:
    try:
        content = b64decode("".join(data.split()).rstrip("=") + "==", altchars=b"-_")
        # What is labelled Latin-1 or ASCII is Windows-1252 or UTF-8 as often as not.
        charset = known_encoding(media.get_content_charset())
    except (ValueError, MedslotError):
        raise FormatError("its attachment is not base64, or names an unknown charset. Export it again.") from None
    return decode(content, "its attachment", encoding or (None if charset in ("ascii", "iso8859-1") else charset))


def bare_id(reference: Any) -> str:
    return _REFERENCE.sub("", reference[:1000]) if isinstance(reference, str) else ""


def objects_in(value: Any) -> list[Json]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def first_text(resource: Json, *paths: str) -> str | None:
    """Return the first string at any of some dotted paths, taking the first item of each list on the way."""
    for path in paths:
        value: Any = resource
        for key in path.split("."):
            value = next(iter(objects_in(value)), {}).get(key)
        if value and isinstance(value, str):
            return value
    return None
