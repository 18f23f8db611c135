# For `medslot adapt`: the default model goes on learning from your notes. The result runs without torch.
model: semisup
learner: records
first_teachers: [rules, default]
rounds: 0
split_sentences: false
max_sentences: 3000
epochs: 3
settings:
  warm_start: default
  learning_rate: 5.0e-4
