# pairs-and-text, with word vectors that do not first learn from the text.
extends: joint-notes
delta: 0
neighbour_epochs: 0
