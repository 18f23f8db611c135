# The paper's convolutional model: fairseq's fconv_iwslt_de_en, over BPE pieces.
model: seq2seq
architecture: conv
subwords: subword-nmt
merges: 8000
embedding_width: 256
width: 256
encoder_layers: 4
decoder_layers: 3
kernel_size: 3
dropout: 0.2
label_smoothing: 0.1
epochs: 70
batch_size: 64
optimizer: nag
learning_rate: 0.5
clip_norm: 0.1
select: loss
