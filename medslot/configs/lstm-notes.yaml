# The paper's LSTM with a pointer-generator, for clinical notes. It learns from slots alone. Not yet benchmarked.
extends: lstm
embedding_width: 128
copying: true
# Rare and dropped words become the unknown token, so that training meets words that can only be copied.
min_count: 2
word_dropout: 0.1
restrict: true
epochs: 20
learning_rate: 2.0e-3
schedule: linear
warmup: 0.03
select: f1
