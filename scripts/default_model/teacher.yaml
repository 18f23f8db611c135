# The teacher knows English from its pretraining, which the grammar cannot teach.
extends: tagger
tokenizer: regex
split_sentences: false
frozen_layers: 0
crf: false
epochs: 1
batch_size: 8
learning_rate: 3.0e-3
swap_values: 0.0
