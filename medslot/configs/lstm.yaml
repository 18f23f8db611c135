# The paper's main model, at its settings: an LSTM with attention, over whole words.
model: seq2seq
architecture: lstm
embedding_width: 500
width: 128
encoder_layers: 2
decoder_layers: 2
# The paper does not say how its weights start.
initialization: scaled
dropout: 0.2
epochs: 70
batch_size: 32
learning_rate: 1.0e-3
clip_norm: 2.0
select: loss
