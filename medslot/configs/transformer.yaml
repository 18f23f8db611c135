# The paper's Transformer: fairseq's transformer_iwslt_de_en, over BPE pieces.
model: seq2seq
architecture: transformer
subwords: subword-nmt
merges: 8000
width: 512
encoder_layers: 6
decoder_layers: 6
heads: 4
feedforward_width: 1024
dropout: 0.3
label_smoothing: 0.1
epochs: 70
batch_size: 64
learning_rate: 5.0e-4
betas: [0.9, 0.98]
weight_decay: 1.0e-4
clip_norm: 0
schedule: inverse_sqrt
warmup: 4000
select: loss
