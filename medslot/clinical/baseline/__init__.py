"""The rule-based baseline, which judges for models that only find spans: sections, cues and the nearest drug."""
