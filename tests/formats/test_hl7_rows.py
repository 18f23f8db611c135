import pytest

from medslot.document import Document
from tests.formats.reading import documents

HEADER = "MSH|^~\\&|A|B|C|D|20240401120000||{}|{}|P|2.5"
MESSAGES = [
    [
        HEADER.format("MDM^T02", "m1"),
        "PID|1||007^^^MRN~9^^^SSN||Doe^Ann",
        "TXA|1|PN|TX|202403251030||||||||^^d1",
        "OBX|1|TX|||Allergies:~codeine||||||F",
        "OBX|2|TX|||Wrong patient||||||W",
        "OBX|3|FT|||digoxin\\.br\\daily",
    ],
    [HEADER.format("ADT^A01", "m2"), "PID|1||8"],
    [HEADER.format("ORU^R01", "m3"), "PID|1||8", "OBX|1|TX|||Stop\nwarfarin||||||F", "NTE|1||today"],
    [HEADER.format("MDM^T02", "m4"), "OBX|1|ED|||^application^pdf^Base64^JVBERi0="],
]


@pytest.mark.parametrize(("name", "frame", "end"), [("a.hl7", "\x0b{}\r\x1c\r", "\r"), ("a.txt", "{}\r\n", "\r\n")])
def test_each_message_is_a_note_of_its_own_patient(saved, caplog, name, frame, end):
    *notes, failure = documents(saved(name, "".join(frame.format(end.join(message)) for message in MESSAGES)))
    assert notes == [
        Document("d1", "Allergies:\ncodeine\ndigoxin\\.br\\daily", patient="007", date="2024-03-25"),
        Document("m3", "Stop\nwarfarin\ntoday", patient="8", date="2024-04-01"),
    ]
    assert ("a file or a link" in failure.cause, "1 HL7 message with no note" in caplog.text) == (True, True)
