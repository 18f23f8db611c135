# Our recipe for PharmaCoNER: XLM-RoBERTa beside word shapes, affixes and counts of known values.
extends: bert-bilstm-crf
language: es
encoder: FacebookAI/xlm-roberta-base
frozen_layers: 3
hashed_width: 64
word_dropout: 0.3
known_values_width: 128
lstm_width: 128
encoder_learning_rate: 7.0e-5
average_decay: 0.99
swap_values: 0.25
# Four sentences in five name nothing.
empty_share: 0.25
# A third of the labelled cases are dev, and far fewer can choose an epoch.
train_on_dev: 0.8
epochs: 9
validate_every: 3
# Most spans that score lower are wrong.
min_score: 0.7
