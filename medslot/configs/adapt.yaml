# For `medslot adapt`. The result is a `records` model, which runs without torch.
model: adapt
start: default
settings:
  batch_tokens: 1000
  # With batches so small, bf16 saves nothing.
  precision: fp32
# At a higher rate, or with dropout, a model drifts towards a site's commonest answer.
going_on:
  dropout: 0.0
  word_dropout: 0.0
  spelling_dropout: 0.0
  replace_mentions: 0.1
  epochs: 5
  max_updates: 400
  max_features: 5000
  learning_rate: 1.0e-3
  warmup: 0.1
  weight_decay: 0.0
  average_decay: 0.0
# Smaller than the default model: a site has fewer notes, and rougher labels.
afresh:
  width: 64
  hidden: 64
  layers: 1
  max_features: 12000
  reach: 24
  epochs: 24
  max_updates: 6000
  learning_rate: 5.0e-3
  dropout: 0.2
  spelling_dropout: 0.05
  replace_mentions: 0.25
  restyle: 0.15
