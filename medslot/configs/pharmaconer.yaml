# Our recipe for PharmaCoNER: a distilled multilingual BERT beside word shapes, affixes and counts of known values.
extends: bert-bilstm-crf
language: es
encoder: distilbert/distilbert-base-multilingual-cased
frozen_layers: 2
hashed_width: 64
word_dropout: 0.3
known_values_width: 128
lstm_width: 128
encoder_learning_rate: 1.0e-4
average_decay: 0.99
swap_values: 0.25
# Four sentences in five name nothing.
empty_share: 0.25
epochs: 4
# Scoring the dev set costs a third of an epoch.
validate_every: 4
