# joint-notes with unpaired text, but no unpaired slots.
extends: joint-notes
delta: 0
