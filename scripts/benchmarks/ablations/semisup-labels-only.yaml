# The same model with no unpaired data.
extends: semisup
rounds: 0
use_unpaired_slots: false
