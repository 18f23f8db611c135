"""From spans to records: linking, status, regimens and concepts."""
