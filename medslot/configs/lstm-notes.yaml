# The paper's LSTM for clinical notes. It reads words by their spelling, copies its values, and needs no offsets.
extends: lstm
architecture: spelling-lstm
lowercase: false
embedding_width: 128
decoder_layers: 1
word_dropout: 0.25
# A value that is written from memory does not move the pointer, and the decoder then loses its place in a list.
copying: only
tracking: true
restrict: true
min_count: 2
epochs: 6
learning_rate: 4.0e-3
schedule: linear
warmup: 0.03
average_decay: 0.0
select: f1
patience: null
length_penalty: 1.0
