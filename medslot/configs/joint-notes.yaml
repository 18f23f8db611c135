# Two of lstm-notes, trained as in the paper: each cycle's gradient reaches both.
extends: lstm-notes
model: joint
alpha: 1.0
beta: 1.0
gamma: 0.1
delta: 0.1
cycle: gumbel
# Begun earlier, or weighed more, they teach the NLU to leave out what is rare: durations and reasons.
cycles_after: 0.7
temperature: 4.0
# Reconstruction alone rewards any reading that holds many words.
self_training: 5.0
neighbour_epochs: 3
epochs: 12
validate_every: 4
select: last
