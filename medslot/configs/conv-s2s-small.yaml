# conv-s2s at a size for a CPU. Few merges give pieces that are common enough to learn to copy.
extends: conv-s2s
merges: 1000
embedding_width: 128
width: 128
encoder_layers: 3
decoder_layers: 2
dropout: 0.1
epochs: 20
batch_size: 32
optimizer: adamw
learning_rate: 3.0e-3
clip_norm: 1.0
schedule: linear
warmup: 0.05
select: f1
validate_every: 5
