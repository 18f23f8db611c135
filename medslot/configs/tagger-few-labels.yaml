# tagger for a few hundred labelled sentences, whose dev set is too small to choose an epoch by.
extends: tagger
known_values_width: 128
min_score: 0.5
epochs: 8
learning_rate: 3.0e-3
swap_values: 0.5
swap_by_frequency: true
select: last
validate_every: 100
