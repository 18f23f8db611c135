# Our recipe for the Chinese ADR corpus. Its labels came from word lists, so it leans on counts of known values.
extends: bilstm-crf
language: zh
vectors: {general: null}
hashed_width: 48
known_values_width: 64
dropout: 0.3
epochs: 6
validate_every: 2
