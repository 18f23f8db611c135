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
patience: 3
# Not in the paper. At a constant rate, one epoch's weights are too noisy for the loss to choose well.
average_decay: 0.998
# The kernels for bf16 are built anew for each shape of batch, which takes longer than they save.
precision: fp32
beam_size: 5
