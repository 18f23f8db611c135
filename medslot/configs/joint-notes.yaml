# Two of lstm-notes, trained as in the paper: each cycle's gradient reaches both.
extends: lstm-notes
model: joint
alpha: 1.0
beta: 1.0
gamma: 1.0
delta: 0.1
cycle: gumbel
cycles_after: 0.5
temperature: 4.0
# Reconstruction alone rewards any reading that holds many words.
self_training: 1.0
epochs: 12
validate_every: 4
select: last
