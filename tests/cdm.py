"""Two tables of the OMOP CDM 5.4, with the types, widths and keys of the DDL in OHDSI/CommonDataModel."""

import re

import duckdb

TABLES = {
    "note_nlp": """
        note_nlp_id integer PRIMARY KEY, note_id integer NOT NULL, section_concept_id integer, snippet varchar(250),
        "offset" varchar(50), lexical_variant varchar(250) NOT NULL, note_nlp_concept_id integer,
        note_nlp_source_concept_id integer, nlp_system varchar(250), nlp_date date NOT NULL, nlp_datetime timestamp,
        term_exists varchar(1), term_temporal varchar(50), term_modifiers varchar(2000)""",
    "drug_exposure": """
        drug_exposure_id integer PRIMARY KEY, person_id integer NOT NULL, drug_concept_id integer NOT NULL,
        drug_exposure_start_date date NOT NULL, drug_exposure_start_datetime timestamp,
        drug_exposure_end_date date NOT NULL, drug_exposure_end_datetime timestamp, verbatim_end_date date,
        drug_type_concept_id integer NOT NULL, stop_reason varchar(20), refills integer, quantity numeric,
        days_supply integer, sig text, route_concept_id integer, lot_number varchar(50), provider_id integer,
        visit_occurrence_id integer, visit_detail_id integer, drug_source_value varchar(50),
        drug_source_concept_id integer, route_source_value varchar(50), dose_unit_source_value varchar(50)""",
}


class Cdm:
    """Empty tables. DuckDB ignores widths and stores NUL, so the checks that PostgreSQL makes are added."""

    def __init__(self):
        self.database = duckdb.connect()
        for name, columns in TABLES.items():
            widths = re.findall(r"(\S+) varchar\((\d+)\)", columns)
            checks = "".join(f", CHECK (length({column}) <= {width})" for column, width in widths)
            self.database.execute(f"CREATE TABLE {name} ({columns}{checks})")

    def load(self, table, path):
        """Append a CSV file, and return all the table's rows."""
        assert b"\0" not in path.read_bytes()
        self.database.execute(f"COPY {table} FROM '{path}' (HEADER, AUTO_DETECT false)")
        rows = self.database.execute(f"FROM {table} ORDER BY 1")
        names = [column[0] for column in rows.description]
        assert path.read_text("utf-8").partition("\n")[0].split(",") == names
        return [dict(zip(names, row, strict=True)) for row in rows.fetchall()]
