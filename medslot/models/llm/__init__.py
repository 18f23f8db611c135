"""The `llm` model: a language model on a server that the user names."""
