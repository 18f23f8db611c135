# A BIO head for each label, then a pair classifier on a second encoder. For other languages than English, set encoder=.
model: relations-sequential
tokenizer: regex
encoder: sentence-transformers/all-MiniLM-L12-v2
frozen_layers: 0.17
known_values_width: 64
max_tokens: 192
epochs: 3
batch_size: 12
learning_rate: 1.5e-3
encoder_learning_rate: 2.0e-4
schedule: linear
warmup: 0.06
weight_decay: 0.01
average_decay: 0.995
swap_values: 0.15
