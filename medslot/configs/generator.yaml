# The best generator: a small BERT beside counts of known values, under a decoder that points at each slot's value.
model: pointer
encoder: sentence-transformers/all-MiniLM-L12-v2
frozen_layers: 3
known_values_width: 64
decoder_width: 256
tags_vote: true
epochs: 5
learning_rate: 1.5e-3
encoder_learning_rate: 2.0e-4
schedule: linear
warmup: 0.06
weight_decay: 0.01
average_decay: 0.99
swap_values: 0.15
