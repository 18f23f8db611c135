import csv
import json
import shutil
from dataclasses import replace

import pytest
from openpyxl import Workbook

from medslot.clinical.concepts import ConceptLinker, MentionDictionary, Terminology, read_terminology
from medslot.clinical.concepts.terminology import Term
from medslot.document import Concept, Document, Entity, Medication, Span
from medslot.errors import FormatError, ModelError
from medslot.languages.drugs import identify

# The codes in these fixtures are invented.
ATOMS = [
    ("1", "RXNORM", "IN", "bumetanide", "N"),
    ("1", "MTHSPL", "SU", "Water Pill", "N"),
    ("2", "RXNORM", "BN", "Bumex", "N"),
    ("3", "RXNORM", "IN", "metoprolol", "N"),
    ("4", "RXNORM", "PIN", "metoprolol succinate", "N"),
    ("5", "RXNORM", "IN", "lisinopril", "N"),
    ("6", "RXNORM", "IN", "hydrochlorothiazide", "N"),
    ("7", "RXNORM", "MIN", "hydrochlorothiazide / lisinopril", "N"),
    ("8", "RXNORM", "BN", "Zestoretic", "N"),
    ("9", "RXNORM", "SCD", "bumetanide 1 MG Oral Tablet", "N"),
    ("10", "RXNORM", "BN", "Retirex", "O"),
    ("12", "RXNORM", "BN", "Zorvia", "N"),
]
RELATIONS = [
    ("1", "12", "tradename_of"),
    ("1", "2", "tradename_of"),
    ("8", "5", "has_tradename"),
    ("6", "8", "tradename_of"),
    ("3", "4", "form_of"),
]

ATHENA = [
    "concept_id\tconcept_name\tdomain_id\tvocabulary_id\tconcept_class_id\tstandard_concept\tconcept_code",
    "11\tfurosemide\tDrug\tRxNorm\tIngredient\tS\t1",
    "12\tFurosemide\tDrug\tSNOMED\tSubstance\t\t2",
    "13\tLasix\tDrug\tRxNorm\tBrand Name\t\t3",
    "14\tfurosemide 20 MG Oral Tablet\tDrug\tRxNorm\tClinical Drug\tS\t4",
    "15\tinsulin, regular, human\tDrug\tRxNorm\tIngredient\tS\t5",
    "16\twarfarin\tDrug\tRxNorm\tIngredient\t\t6",
    '17\t"Unclosed quote\tCondition\tSNOMED\tClinical Finding\tS\t7',
]


def linker_of(*names):
    return ConceptLinker(terminology=Terminology(Term(name, Concept("test", name, name)) for name in names))


def code(linker, mention, label="name"):
    concept = linker.link(mention, label)
    return concept and concept.code


@pytest.fixture
def rxnorm(tmp_path):
    folder = tmp_path / "release" / "rrf"
    folder.mkdir(parents=True)
    names = [
        f"{cui}|ENG||||||||||{source}|{kind}|{cui}|{text}||{hidden}|4096|\n"
        for cui, source, kind, text, hidden in ATOMS
    ]
    (folder / "RXNCONSO.RRF").write_text("".join(names))
    (folder / "RXNREL.RRF").write_text(
        "".join(f"{a}||CUI|RN|{b}||CUI|{how}|||RXNORM||||||\n" for a, b, how in RELATIONS)
    )
    return folder.parent


@pytest.mark.parametrize("form", ["folder", "zip", "file", "zip in a folder"])
def test_rxnorm_gives_codes_and_ingredients(rxnorm, form):
    archive = rxnorm.parent / "fetched" / "rxnorm.zip"
    shutil.make_archive(archive.with_suffix(""), "zip", rxnorm)
    paths = {"folder": rxnorm, "zip": archive, "file": rxnorm / "rrf/RXNCONSO.RRF", "zip in a folder": archive.parent}
    linker = ConceptLinker(terminology=read_terminology(paths[form]))
    assert linker.link("BUMEX") == replace(identify("bumetanide"), system="RxNorm", code="2", name="Bumex")
    assert linker.link("Zestoretic").ingredients == ("lisinopril", "hydrochlorothiazide")
    assert linker.link("Zorvia") == replace(identify("bumetanide"), system="RxNorm", code="12", name="Zorvia")
    names = ("Metoprolol Succinate ER", "Burinex", "lisinopril-HCTZ", "Prinzide")
    assert [code(linker, name) for name in names] == ["4", "1", "7", "7"]
    assert [code(linker, name) for name in ("Retirex", "water pill")] == [None, None]


def test_a_cut_rxnorm_file_is_refused_by_line(rxnorm):
    with (rxnorm / "rrf/RXNCONSO.RRF").open("a") as names:
        names.write("11|ENG|||")
    with pytest.raises(FormatError, match=r"RXNCONSO.RRF:13: 5 fields"):
        read_terminology(rxnorm)


def test_snomed_keeps_active_substances_and_products(tmp_path):
    full_name, synonym = "900000000000003001", "900000000000013009"
    descriptions = [
        ("1", "100", full_name, "ácido fólico (sustancia)"),
        ("1", "100", synonym, 'vitamina "M"'),
        ("0", "100", synonym, "nombre retirado"),
        ("1", "200", full_name, "producto con ácido fólico (producto medicinal)"),
        ("1", "200", synonym, "ácido fólico"),
        ("1", "300", full_name, "fiebre (hallazgo)"),
        ("1", "400", full_name, "concepto retirado (sustancia)"),
    ]
    rows = [
        f"{n}\t20240101\t{on}\t9\t{cui}\tes\t{kind}\t{text}\t9" for n, (on, cui, kind, text) in enumerate(descriptions)
    ]
    header = "id\teffectiveTime\tactive\tmoduleId\tconceptId\tlanguageCode\ttypeId\tterm\tcaseSignificanceId"
    (tmp_path / "sct2_Description_SpanishExtensionSnapshot-es_INT_20240101.txt").write_text(
        "\r\n".join([header, *rows]), encoding="utf-8"
    )
    (tmp_path / "sct2_Concept_Snapshot_INT_20240101.txt").write_text("id\teffectiveTime\tactive\n400\t20240101\t0\n")
    linker = ConceptLinker(terminology=read_terminology(tmp_path))
    assert linker.link("ACIDO FOLICO") == Concept("SNOMED-CT", "100", "ácido fólico", ("ácido fólico",))
    assert code(linker, "vitamina M") == "100"
    assert [code(linker, name) for name in ("nombre retirado", "fiebre", "concepto retirado")] == [None] * 3


@pytest.mark.parametrize("form", ["file", "folder", "zip", "saved again"])
def test_athena_gives_standard_ingredient_ids(tmp_path, form):
    (folder := tmp_path / "athena").mkdir()
    (folder / "CONCEPT.csv").write_text("\r\n".join(ATHENA), encoding="utf-8-sig", newline="")
    (folder / "DOMAIN.csv").write_text("domain_id\tdomain_name\n")
    archive = type(folder)(shutil.make_archive(tmp_path / "download", "zip", folder))
    with (saved := tmp_path / "drugs.csv").open("w", newline="") as out:
        csv.writer(out).writerows(line.split("\t")[::-1] for line in ATHENA)
    paths = {"file": folder / "CONCEPT.csv", "folder": folder, "zip": archive, "saved again": saved}
    linker = ConceptLinker(terminology=read_terminology(paths[form]))
    assert linker.link("Lasix") == replace(identify("furosemide"), system="OMOP", code="11")
    assert [code(linker, name) for name in ("Humulin R", "warfarin")] == ["15", None]


def test_a_stray_synonym_or_a_near_name_does_not_code_a_known_drug():
    other = Concept("test", "other", "zorvatide")
    strays = [Term(name, other, 1, is_synonym=True) for name in ("Lasix", "Dex", "Zorvia")]
    near = Term("betaine", Concept("test", "betaine", "betaine"))
    linker = ConceptLinker(terminology=Terminology([*strays, near, Term("furosemide", Concept("test", "F"))]))
    assert [code(linker, name) for name in ("Lasix", "Dex", "Betadine", "Zorvia")] == ["F", None, None, "other"]
    assert code(linker, "Zorvea") is None


def test_a_users_own_name_settles_an_ambiguous_one():
    assert code(linker_of("Dex"), "dex") == "Dex"


def test_every_medication_gets_its_identity_and_keeps_a_code_that_it_has():
    held = Concept("Formulary", "7", "Lasix tablets")
    medications = [Medication(Span(0, 5, "Lasix"), concept=concept) for concept in (None, held)]
    linked = ConceptLinker().link_document(Document("d", "Lasix", medications=medications))
    plain, coded = (medication.concept for medication in linked.medications)
    assert plain == identify("furosemide")
    assert (coded.code, coded.name, coded.ingredients) == ("7", "Lasix tablets", ("furosemide",))


@pytest.mark.parametrize("format_name", ["table", "brat", "fhir", "omop", "csv"])
def test_a_drug_with_no_code_is_written_without_one(cli, tmp_path, format_name):
    (tmp_path / "1.txt").write_text("Start Lasix 40 mg daily.")
    (tmp_path / "codes.csv").write_text("name,code\nwarfarin,W1\n")
    arguments = ("--model", "rules", "--terminology", tmp_path / "codes.csv", "--to", format_name)
    cli("extract", tmp_path / "1.txt", *arguments, "--out", out := tmp_path / "out")
    written = (out / "1.ann" if out.is_dir() else out).read_text()
    assert "Lasix" in written and "None" not in written


@pytest.mark.parametrize("zipped", [False, True])
def test_drugbank_prefers_common_names_and_drops_shared_synonyms(tmp_path, zipped):
    (folder := tmp_path / "drugbank").mkdir()
    (folder / "drugbank vocabulary.csv").write_text(
        "DrugBank ID,Accession Numbers,Common name,CAS,UNII,Synonyms,Standard InChI Key\n"
        'DB1,,Alphamide,,,"Betamide | 1,2-shared | Alfamida",\nDB2,,Betamide,,,"1,2-shared",\n'
    )
    path = type(folder)(shutil.make_archive(tmp_path / "all", "zip", folder)) if zipped else folder
    linker = ConceptLinker(terminology=read_terminology(path))
    assert linker.link("alfamida") == Concept("DrugBank", "DB1", "Alphamide", ("alphamide",))
    assert [code(linker, name) for name in ("betamide", "1,2-shared")] == ["DB2", None]


@pytest.mark.parametrize(
    "content",
    [
        "name,code\ndigoxin,007\nvitamin B12,A-2\n",
        "digoxin,007\nvitamin B12,A-2\n",
        "007\tdigoxin\nA-2\tvitamin B12\n",
        "\ufeffCode;Drug Name\r\n007;digoxin\r\n;\r\nA-2;vitamin B12\r\n",
        "Our formulary,\n\nterm,concept_id\n digoxin , 007 \nvitamin B12,A-2\nuncoded,\n",
        "name,code,comment\ndigoxin,007,narrow window\nvitamin B12,A-2,\n",
    ],
)
def test_a_users_table_as_people_save_it(tmp_path, content):
    (path := tmp_path / "our list.csv").write_text(content, encoding="utf-8", newline="")
    found = [(term.text, term.concept.system, term.concept.code) for term in read_terminology(path).terms]
    assert found == [("digoxin", "our-list", "007"), ("vitamin B12", "our-list", "A-2")]


def test_a_workbook_of_brands_and_ingredients(tmp_path):
    workbook = Workbook()
    for row in [("Brand", "Ingredient"), ("Zorvia", "colchicine")]:
        workbook.active.append(row)
    workbook.save(tmp_path / "brands.xlsx")
    linker = ConceptLinker(terminology=read_terminology(tmp_path / "brands.xlsx"))
    expected = replace(identify("colchicine"), system="brands", code="colchicine")
    assert linker.link("Zorvia") == linker.link("colchicine") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", "", "no row of two cells"),
        ("names.csv", "digoxin\nwarfarin\n", "no row of two cells"),
        ("header.csv", "name,code\n", "holds no terms"),
        ("numbers.csv", "1,20\n2,30\n", "holds no terms"),
        ("CONCEPT.csv", ATHENA[0] + "\n" + ATHENA[-1], "includes RxNorm"),
        ("wide.csv", "digoxin,1,2\n", "Head those two columns"),
        ("codes.csv", "name,id,code\nLasix,Drug,RxNorm\ndigoxin,1,2\n", "Head those two columns"),
        ("cut.zip", "PK", "damaged"),
        ("absent.csv", None, "no such terminology"),
    ],
)
def test_a_bad_terminology_names_its_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(FormatError, match=message):
        read_terminology(tmp_path / name)


@pytest.mark.parametrize(
    ("mention", "term"),
    [
        ("VALPROIC\nACID", "valproic acid"),
        ("acido valproico", "Ácido valproico"),
        ("glargine insulin", "insulin glargine"),
        ("sulfato de magnesio", "magnesio sulfato"),
        ("beta-blockers", "β blocker"),
        ("paracetamol", "acetaminophen"),
        ("Coumadin", "warfarin"),
        ("diltiazem HCl ER", "diltiazem"),
        ("B12", "vitamin B 12"),
        ("Ca", "calcio"),
    ],
)
def test_another_form_of_a_name_is_no_correction(mention, term):
    concept = linker_of(term, "digoxin").link(mention)
    assert (concept.code, concept.corrected) == (term, None)


@pytest.mark.parametrize(
    ("mention", "term"),
    [
        ("warfrin", "warfarin"),
        ("metropolol", "metoprolol"),
        ("amoxacilin", "amoxicillin"),
        ("ibuprophen", "ibuprofen"),
        ("Hydralizine", "hydralazine"),
        ("insulin glargnie", "insulin glargine"),
        ("sertaline HCl", "sertraline"),
        ("zorvatdie", "zorvatide"),
        ("heparin", "heparina"),
    ],
)
def test_a_misspelling_is_shown_as_corrected(mention, term):
    concept = linker_of(term, "digoxin").link(mention)
    assert (concept.code, concept.corrected) == (term, term)


@pytest.mark.parametrize(
    "pair",
    [
        ("hydroxyzine", "hydralazine"),
        ("prednisone", "prednisolone"),
        ("prednisona", "prednisolona"),
        ("omeprazole", "esomeprazole"),
        ("quinine", "quinidine"),
        ("Celexa", "Celebrex"),
        ("felodipine", "nifedipine"),
        ("tolazamide", "tolbutamide"),
        ("cefprozil", "cefadroxil"),
        ("sodium nitrate", "sodium nitrite"),
        ("maltose", "maltase"),
        ("albuterol", "(-)-albuterol"),
        ("methylmorphine", "ethylmorphine"),
        ("vitamin B12", "vitamin B1"),
        ("interferon alfa-2a", "interferon alfa-2b"),
        ("insulin 70/30", "insulin 30/70"),
        ("potassium chloride", "potassium"),
        ("silver nitrate", "silver"),
        ("amlodipine-benazepril", "amlodipine"),
        ("metoprolol tartrate", "metoprolol succinate"),
    ],
)
def test_look_alikes_never_meet_even_when_one_is_missing(pair):
    for mention, other in (pair, pair[::-1]):
        assert code(linker_of(other), mention) is None
        assert code(linker_of(*pair), mention) == mention


def test_a_spelling_between_two_drugs_gets_no_code():
    assert code(linker_of("prednisone"), "prednislone") is None
    assert linker_of("zorvatide", "zorvatine").link("zorvatibe") is None


def coded(*mentions):
    return Document(
        "d", entities=[Entity(label, 0, 1, text, concept=Concept("S", key)) for label, text, key in mentions]
    )


def test_the_dictionary_takes_the_commonest_code_and_survives_saving(tmp_path):
    corpus = coded(
        *[("P", "PCR", "1")] * 2, ("P", "PCR", "2"), ("P", "Ca", "3"), ("P", "CA", "4"), ("UNCLEAR", "x", "5")
    )
    MentionDictionary.from_documents([corpus]).save(tmp_path)
    linker = ConceptLinker(MentionDictionary.load(tmp_path), Terminology([Term("PCR", Concept("T", "9"))]))
    assert [code(linker, name, "P") for name in ("pcr", "Ca", "CA", "x", "nada")] == ["1", "3", "4", None, None]
    assert code(linker, "PCR", "another label") == "9"


def test_an_empty_dictionary_leaves_no_file_and_a_damaged_one_is_named(tmp_path):
    MentionDictionary.from_documents([Document("d")]).save(tmp_path)
    assert not list(tmp_path.iterdir()) and not MentionDictionary.load(tmp_path)
    (tmp_path / "concepts.json").write_text("[[")
    with pytest.raises(ModelError, match=r"concepts\.json is damaged"):
        MentionDictionary.load(tmp_path)


def test_extract_codes_names_and_nothing_else(cli, tmp_path):
    (tmp_path / "note.txt").write_text("Start warfrin 5 mg daily.")
    (tmp_path / "codes.csv").write_text("name,code\nwarfarin,W1\ndaily,D1\n")
    arguments = ("--model", "rules", "--terminology", tmp_path / "codes.csv", "--to", "jsonl")
    document = json.loads(cli("extract", tmp_path / "note.txt", *arguments).out)
    assert [entity["concept"]["code"] for entity in document["entities"] if "concept" in entity] == ["W1"]
    assert document["medications"][0]["concept"]["corrected"] == "warfarin"


def test_the_real_drugbank_vocabulary(shared):
    linker = ConceptLinker(terminology=read_terminology(shared / "data/lexicons/drugbank"))
    expected = {
        "paracetamol": "Acetaminophen",
        "hydroxyzine": "Hydroxyzine",
        "furosamide": "Furosemide",
        "MMF": "Mycophenolic acid",
        "Betadine": "Povidone-iodine",
        "Prolia": "Denosumab",
        "Maalox": None,
        "Dex": None,
        "statin": None,
    }
    concepts = {name: linker.link(name) for name in expected}
    assert {name: concept.name if concept and concept.code else None for name, concept in concepts.items()} == expected
