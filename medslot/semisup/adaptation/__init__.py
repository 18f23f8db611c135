"""Adapting a model to a site: what its order table, its corrections and its teachers say of its notes."""
