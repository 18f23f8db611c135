# Two of lstm-notes, trained as in the paper: each cycle's gradient reaches both. Not yet benchmarked.
extends: lstm-notes
model: joint
cycle: gumbel
alpha: 1.0
beta: 1.0
# The cycles start once the pairs have taught both models something, and stay too light to outweigh them.
gamma: [0.0, 0.0, 0.1, 0.1]
delta: [0.0, 0.0, 0.1, 0.1]
unpaired_batch_size: 16
epochs: 10
