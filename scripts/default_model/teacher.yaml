# The student's network with RoBERTa beside its word vectors.
extends: records
encoder: FacebookAI/roberta-base
frozen_layers: 3
encoder_learning_rate: 6.0e-5
learning_rate: 7.0e-4
epochs: 3
batch_tokens: 800
max_tokens: 200
reach: 24
dropout: 0.1
replace_mentions: 0.15
restyle: 0.1
average_decay: 0.0
warmup: 0.05
weight_decay: 0.01
validate_every: 100
select: last
