# The Transformer at a size for a CPU. Few merges give pieces that are common enough to learn to copy.
extends: transformer
merges: 1000
width: 128
encoder_layers: 2
decoder_layers: 2
feedforward_width: 256
dropout: 0.1
epochs: 20
batch_size: 32
learning_rate: 2.0e-3
clip_norm: 1.0
schedule: linear
warmup: 0.1
select: f1
validate_every: 5
