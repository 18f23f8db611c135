# Self-training alone: unpaired text, and no unpaired slots.
extends: semisup
use_unpaired_slots: false
