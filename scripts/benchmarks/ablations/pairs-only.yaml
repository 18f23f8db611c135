# joint-notes with nothing unpaired.
extends: joint-notes
gamma: 0
delta: 0
