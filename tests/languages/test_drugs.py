import csv
import gzip
import shutil
from collections import defaultdict
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medslot.errors import FormatError
from medslot.languages.drug_lists import DrugLists
from medslot.languages.drugs import entries, identify, lookup


def ingredients(name):
    concept = identify(name)
    return concept and "/".join(concept.ingredients)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("LASIX", "furosemide"),
        ("frusemide", "furosemide"),
        ("Lasix® (furosemide)", "furosemide"),
        ("valproic\r\nacid", "valproate"),
        ("Z–Pak", "azithromycin"),
        ("St. John’s Wort", "st john's wort"),
        ("Toprol-XL", "metoprolol"),
        ("diltiazem HCl extended-release capsules", "diltiazem"),
        ("theophylline anhydrous", "theophylline"),
        ("losartan potassium", "losartan"),
        ("dexamethasone sodium phosphate", "dexamethasone"),
        ("potassium citrate", "potassium citrate"),
        ("vit B-12", "cyanocobalamin"),
        ("flu jab", "influenza vaccine"),
        ("Lantus insulin", "insulin glargine"),
        ("Omnipaque 350 contrast", "iohexol"),
        ("penicillin", "penicillin"),
        ("iron supplements", "iron"),
        ("Norco", "hydrocodone/acetaminophen"),
        ("APAP/hydrocodone", "acetaminophen/hydrocodone"),
        ("Tylenol #3", "acetaminophen/codeine"),
        ("Tylenol 325", "acetaminophen"),
        ("co-codamol", "codeine/acetaminophen"),
        ("lisinopril-HCTZ", "lisinopril/hydrochlorothiazide"),
        ("1% Xylocaine with epinephrine", "lidocaine/epinephrine"),
        ("Lasix/potassium", "furosemide/potassium"),
        ("calcium 600 + D", "calcium/vitamin d"),
        ("D5 1/2 NS with KCl", "dextrose/sodium chloride/potassium chloride"),
        ("NovoLog Mix 70/30", "insulin aspart protamine/insulin aspart"),
        ("FOLFOX6", "leucovorin/fluorouracil/oxaliplatin"),
    ],
)
def test_a_name_as_notes_write_it(name, expected):
    assert (ingredients(name), identify(name).corrected) == (expected, None)


@pytest.mark.parametrize(
    "name",
    [
        *("", " - ", "40", "tablets", "x" * 10_000),
        *("Dex", "MS", "Unisom", "Dex/Lasix"),
        *("Zorvia", "Lasix/Zorvia", "Lasix or Bumex", "Lasix and a statin", "aspirin-free Excedrin"),
        *("Tylenol Sinus", "Enlon Plus", "Imitrex NS", "zinc citrate", "NS-398", "(-)-albuterol"),
        *("prednislone", "thymine", "proline", "vanilla", "creatinine", "prednisolamate"),
    ],
    ids=lambda name: name[:30],
)
def test_a_doubtful_name_has_no_identity(name):
    assert identify(name) is None


@pytest.mark.parametrize(
    ("name", "expected", "word"),
    [
        ("metropolol succinate", "metoprolol", "metoprolol"),
        ("Cumadin", "warfarin", "coumadin"),
        ("ibuprophen", "ibuprofen", "ibuprofen"),
        ("lisinipril/HCTZ", "lisinopril/hydrochlorothiazide", "lisinopril"),
    ],
)
def test_a_misspelling_says_that_it_was_corrected(name, expected, word):
    assert (ingredients(name), identify(name).corrected) == (expected, word)


def test_a_combination_has_one_name_in_any_order():
    assert identify("acetaminophen/hydrocodone").name == identify("Vicodin").name
    assert identify("Lasix/KCl").name == identify("potassium chloride with furosemide").name


def test_classes_are_broad_and_narrow():
    assert {"direct oral anticoagulant", "anticoagulant"} <= set(identify("Eliquis").classes)
    assert {"statin", "calcium channel blocker"} <= set(identify("Caduet").classes)
    assert "vasopressor" not in identify("lidocaine with epinephrine").classes
    assert "anticoagulant" not in identify("aspirin").classes


@pytest.mark.parametrize(
    ("name", "expected"),
    [("beta-\nblockers", "beta blocker"), ("IV antibiotic therapy", "antibiotic"), ("opioid analgesics", "opioid")],
)
def test_a_class_has_no_ingredients(name, expected):
    concept = identify(name)
    assert (concept.name, concept.classes[0], concept.ingredients) == (expected, expected, ())


def test_entries_say_their_kind_and_whether_they_are_ordinary_words():
    found = [lookup(name) for name in ("warfarin", "soma", "hctz", "statins", "dex", "potassium")]
    assert [entry.kind for entry in found] == ["generic", "brand", "abbreviation", "class", "ambiguous", "generic"]
    assert [entry.is_ordinary for entry in found] == [False, True, False, False, False, True]
    assert lookup("warfrin") is None


def test_every_listed_name_means_what_its_line_says():
    """A name that two lines share, whatever its hyphens and spaces, fails here."""
    assert len(entries()) > 7_000
    assert [entry.name for entry in entries() if identify(entry.name) != entry.concept] == []


@pytest.mark.parametrize(
    ("file", "line", "message"),
    [
        ("drugs.txt", "zorvatide (no such class)", "'no such class' has no line"),
        ("drugs_combinations.txt", "zorvatide/aspirin", "'zorvatide' has no line"),
    ],
)
def test_a_wrong_addition_is_named(tmp_path, file, line, message):
    shutil.copytree(files("medslot.languages") / "en", folder := tmp_path / "en")
    with (folder / file).open("a") as listed:
        listed.write(line)
    with pytest.raises(FormatError, match=message):
        DrugLists(folder)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text(max_size=30) | st.lists(st.sampled_from([*"/-+ (5", "with", "Lasix", "ER", "iron", "PPI"])).map(" ".join)
)
def test_any_text_gives_a_concept_or_none(name):
    concept = identify(name)
    assert concept is None or concept.ingredients or concept.classes


def fda_products(folder):
    products = defaultdict(set)
    with (folder / "drugsatfda/Products.txt").open(encoding="latin-1") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            products[row["DrugName"].lower()].add(row["ActiveIngredient"])
    with gzip.open(folder / "fda_ndc/product.txt.gz", "rt", encoding="latin-1") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["PRODUCTTYPENAME"] == "HUMAN PRESCRIPTION DRUG" and row["SUBSTANCENAME"]:
                products[f"{row['PROPRIETARYNAME']} {row['PROPRIETARYNAMESUFFIX']}".strip().lower()].add(
                    row["SUBSTANCENAME"]
                )
    return products


def test_brands_agree_with_the_fda(shared):
    """Wherever the FDA lists a brand with ingredients that the vocabulary knows, they are the same."""
    compared, differing = 0, set()
    for name, formulas in fda_products(shared / "data/lexicons").items():
        entry = lookup(name)
        if not entry or entry.kind != "brand":
            continue
        parts = [[identify(part) for part in formula.split(";")] for formula in formulas]
        if theirs := [{name for part in formula for name in part.ingredients} for formula in parts if all(formula)]:
            compared += 1
            if set(entry.concept.ingredients) not in theirs:
                differing.add(name)
    assert compared > 2_000
    # The FDA also lists these products' salts and solvents, calls regular insulin human, and has Neosporin's eye drops.
    assert differing == {"hespan", "nulytely", "xywav", "humulin r", "neosporin"}
