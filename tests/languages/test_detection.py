import csv
import json
import unicodedata

import pytest

from medslot.languages.detection import is_clearly_not_english

FOREIGN = [
    "Il paziente assume ramipril 5 mg al mattino e metformina 500 mg due volte al giorno.",
    "Sospeso warfarin per sanguinamento.",
    "Paciente toma enalapril 10 mg cada 12 horas.",
    "Assessment/Plan:\nSe suspende ibuprofeno por dolor abdominal y se inicia omeprazol 20 mg en ayunas.",
    "Arrêt du Kardégic. Poursuite de bisoprolol 5 mg le matin.",
    "Der Patient nimmt Ramipril 5 mg einmal täglich.",
    "Paciente em uso de losartana 50 mg uma vez ao dia.",
    "Gestopt met ibuprofen vanwege maagklachten.",
    "Patienten tar metformin 500 mg två gånger dagligen.",
    "Pasienten bruker Albyl-E 75 mg en gang daglig.",
    "Patienten får Panodil 1 g fire gange dagligt mod smerter.",
    "Potilas käyttää metformiinia 500 mg kahdesti päivässä.",
    "Odstawiono warfarynę z powodu krwawienia.",
    "Kanama nedeniyle varfarin kesildi.",
    "Bệnh nhân uống paracetamol 500 mg mỗi ngày.",
    "Принимает metformin 500 mg два раза в день.",
    "Ο ασθενής λαμβάνει metformin 500 mg κάθε πρωί.",
    "המטופל נוטל metformin 500 mg פעמיים ביום",
    "患者口服metformin 500 mg，每日两次。",
    "환자는 metformin 500 mg bid 복용 중",
    "ผู้ป่วยรับประทาน metformin 500 mg",
    '"Paciente toma enalapril 10 mg cada 12 horas."',
]
NOT_FOREIGN = [
    "",
    "120/80 37.2 98%",
    "Simvastatin 20mg nocte\nDigoxin 125 µg mane\nMS Contin 15 mg q12h\nToprol XL\nInderal LA\nMetformin ER",
    "metformina 850 mg, atorvastatina 20 mg",
    "72 y/o M w/ h/o MI, AF, PE, ED, HA c/o CP en route, ASA 81 po qd",
    "Gravida 2 para 1. Osteopenia, neutropenia, schizophrenia. Halcion 0.25 mg hs",
    "Sig: capiat tab. i bis in die post cibum et hora somni, si opus sit; ter in die per os, non rep.",
    'Pt: "me duele mucho la cabeza por la noche, tengo fiebre y dolor desde ayer". Tylenol 650 mg q6h prn.',
    "Pt reports dolor de cabeza y fiebre, takes Tylenol.",
    "María José de la Peña y Muñoz\nmetformin 500 mg bid",
    "Иван Петров\nmetformin 500 mg bid",
    "Ménière, Sjögren, Guillain-Barré, Behçet. β-blocker, α1 antagonist, 50 μg",
    "Lasix â€“ 40 mg â€¢ Synthroid 50 Âµg â€¢ Â½ tab",
]


@pytest.mark.parametrize("text", FOREIGN)
def test_a_short_foreign_note_is_told_however_it_is_typed(text):
    for typed in (text, text.upper(), text.lower(), unicodedata.normalize("NFD", text), f"{text}\n" * 1000):
        assert is_clearly_not_english(typed)


@pytest.mark.parametrize("text", NOT_FOREIGN)
def test_lists_shorthand_names_and_quotations_pass(text):
    assert not is_clearly_not_english(text)
    assert not is_clearly_not_english(f"{text}\n" * 50)


def test_no_english_note_of_the_corpora_is_refused(shared):
    data = shared / "data"
    notes = [
        path.read_text("utf-8", "replace") for name in ("mtsamples", "exect") for path in data.glob(f"{name}/*.txt")
    ]
    notes += [
        json.loads(line)["text"] for path in shared.glob("cases/*.jsonl") for line in path.read_bytes().splitlines()
    ]
    for path in data.glob("unlabelled/*/*.csv"):
        with path.open(encoding="utf-8", newline="") as rows:
            notes += [row.get("note") or row["section_text"] for row in csv.DictReader(rows)]
    assert len(notes) > 4000
    assert not any(map(is_clearly_not_english, notes))


def test_every_spanish_case_report_is_told(shared):
    notes = [path.read_text("utf-8") for path in (shared / "data" / "pharmaconer").rglob("*.txt")]
    assert sum(map(is_clearly_not_english, notes)) == 1000
