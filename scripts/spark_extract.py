"""Extract medication rows, or with --timeline each patient's eras, from Parquet to Parquet on Spark.

spark-submit scripts/spark_extract.py NOTES OUT [--model DIR] [--text-column C] [--id-column C] ...
"""

import argparse
import sys
from functools import partial
from pathlib import PurePosixPath
from urllib.parse import urlparse

from pyspark import StorageLevel
from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

from medslot import DEFAULT_MODEL
from medslot.cli.options import SOME_NOTES_FAILED
from medslot.errors import MedslotError, OutputError
from medslot.formats.table import printable
from medslot.pipeline.spark import extract_records
from medslot.pipeline.timeline_spark import patient_timelines


def parse_arguments(arguments: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Extract medication rows from Parquet to Parquet on Spark.")
    parser.add_argument("notes", help="a Parquet file or folder of notes")
    parser.add_argument("out", help="the Parquet folder to write")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="default, rules, or a folder on every executor")
    parser.add_argument("--text-column")
    parser.add_argument("--id-column")
    parser.add_argument("--patient-column")
    parser.add_argument("--date-column")
    parser.add_argument("--date-order", help="mdy, dmy or ymd, if no date shows it")
    parser.add_argument("--timeline", action="store_true", help="write each patient's eras, not the mentions")
    parser.add_argument("--keep", action="append", default=[], help="a column to copy to the output")
    parser.add_argument("--terminology", help="a path on every executor")
    parser.add_argument("--summary", action="store_true", help="list each drug once a note")
    parser.add_argument("--partitions", type=int, help="spread the notes over this many tasks first")
    parser.add_argument("--force", action="store_true", help="replace the results that are already at OUT")
    options = parser.parse_args(arguments)
    if options.timeline and (options.keep or options.summary):
        parser.error("--timeline cannot go with --keep or --summary, which are for a note's rows")
    return options


def run(spark: SparkSession, options: argparse.Namespace) -> int:
    """Write the rows, list the notes that failed, and return the exit status."""
    notes = spark.read.parquet(options.notes)
    refuse_to_overwrite_input(spark, notes.inputFiles(), options.out)
    of_mentions = partial(extract_records, keep=options.keep, summary=options.summary)
    rows = (patient_timelines if options.timeline else of_mentions)(
        notes.repartition(options.partitions) if options.partitions else notes,
        options.text_column,
        options.id_column,
        patient_column=options.patient_column,
        date_column=options.date_column,
        date_order=options.date_order,
        model=options.model,
        terminology=options.terminology,
    ).persist(StorageLevel.DISK_ONLY)  # The rows are read twice, and must be extracted once.
    written = rows.where(rows.error.isNull()).drop("error")
    written.write.mode("overwrite" if options.force else "errorifexists").parquet(options.out)
    status = 0
    failures = rows.where(rows.error.isNotNull()).select("notes" if options.timeline else "id", "error")
    for note, cause in failures.toLocalIterator():
        print(f"failed: {printable(note)}: {cause}", file=sys.stderr)
        status = SOME_NOTES_FAILED
    return status


def refuse_to_overwrite_input(spark: SparkSession, inputs: list[str], out: str) -> None:
    """Spark empties the output folder before it reads the notes."""
    path = spark._jvm.org.apache.hadoop.fs.Path(out)
    folder = urlparse(path.getFileSystem(spark._jsc.hadoopConfiguration()).makeQualified(path).toUri().toString())
    for file in map(urlparse, inputs):
        if file.netloc == folder.netloc and PurePosixPath(file.path).is_relative_to(folder.path):
            raise OutputError(f"{out}: writing here would destroy the notes. Choose another folder.")


def main() -> None:
    options = parse_arguments()
    # Spark's 10,000 notes a batch would hold more text than a worker needs at once.
    builder = SparkSession.builder.appName("medslot").config("spark.sql.execution.arrow.maxRecordsPerBatch", 500)
    with builder.getOrCreate() as spark:
        try:
            sys.exit(run(spark, options))
        except (MedslotError, AnalysisException) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
