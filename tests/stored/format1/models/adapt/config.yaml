model: semisup
seed: 1
language: en
tokenizer: spacy
split_sentences: false
max_tokens: 192
labels: null
unpaired: null
learner: fast
settings:
  warm_start: fast-model
  learning_rate: 0.0005
  reach: 24
encoder: null
epochs: 1
student_epochs: null
rounds: 0
use_unpaired_slots: true
co_teachers: []
min_vote: 0.35
confidence: 0.0
second_opinion: null
agreement: 0.5
max_sentences: 3000
selection: useful
hard_labels:
- duration
- reason
first_teachers:
- rules
