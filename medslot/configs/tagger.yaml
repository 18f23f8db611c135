# The best tagger: a small BERT and a CRF, with swapped values and averaged weights.
model: tagger
encoder: sentence-transformers/all-MiniLM-L6-v2
frozen_layers: 1
epochs: 4
learning_rate: 1.0e-3
encoder_learning_rate: 2.5e-4
schedule: linear
warmup: 0.06
weight_decay: 0.01
average_decay: 0.99
swap_values: 0.15
