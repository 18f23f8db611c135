# The teacher alone: unpaired data gives it counts of known values, and values to swap in.
extends: semisup
rounds: 0
