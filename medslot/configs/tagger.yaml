# The best tagger: a small BERT beside counts of known values, under a CRF, with swapped values and averaged weights.
model: tagger
encoder: sentence-transformers/all-MiniLM-L6-v2
frozen_layers: 1
known_values_width: 128
epochs: 4
learning_rate: 2.0e-3
encoder_learning_rate: 2.5e-4
schedule: linear
warmup: 0.06
weight_decay: 0.01
average_decay: 0.99
swap_values: 0.15
min_score: 0.5
