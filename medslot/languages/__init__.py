"""What is known of each language, as plain data."""
