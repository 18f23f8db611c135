# The default model's architecture: spans, links, roles, status, time and action. The result runs without torch.
model: records
width: 96
max_features: 60000
word_dropout: 0.06
spelling_dropout: 0.03
epochs: 20
batch_tokens: 2000
learning_rate: 3.0e-3
schedule: linear
warmup: 0.03
weight_decay: 0.05
average_decay: 0.995
clip_norm: 5.0
validate_every: 4
