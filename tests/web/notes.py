"""A note with a model's mistakes in it, so that no test depends on a real model."""

from medslot.document import Document, Medication, Span
from medslot.semisup.review_order import Pick
from medslot.web.session import Session

TEXT = "🙂 Hold warfarin, and take senna 5 mg daily.\r\nStart Zorbex 20 mg at night."
TOKEN = "a-token-for-the-tests"


def span(words, text=TEXT, score=0.9):
    return Span(text.index(words), text.index(words) + len(words), words, score)


def predicted(key="a", text=TEXT):
    """Warfarin has senna's dose and the wrong status, and Zorbex was missed."""
    judged = {"status": "active", "when": "plan", "status_score": 0.6}
    medications = [
        Medication(span("warfarin", text), dose=[span("5 mg", text)], **judged),
        Medication(span("senna", text), frequency=[span("daily", text)], **judged),
    ]
    return Document(key, text, medications=medications, patient="42").with_entities()


def session_of(out, *documents, is_random=True):
    session = Session(out)
    session.add(Pick(document, is_random) for document in documents or [predicted("a"), predicted("b")])
    session.check_writable()
    return session
