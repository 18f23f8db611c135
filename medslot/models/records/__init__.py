"""The model that predicts whole records: spans, links, roles, status, time and action."""
