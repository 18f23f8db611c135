model: semisup
seed: 1
language: en
tokenizer: regex
split_sentences: true
max_tokens: 128
labels: null
unpaired: null
learner: tagger-few-labels
settings:
  batch_size: 8
  learning_rate: 0.03
  validate_every: 100
  frozen_layers: null
  encoder_learning_rate: 0.01
encoder: encoder
epochs: 3
student_epochs: 4
rounds: 1
use_unpaired_slots: true
co_teachers:
- learner
- crf
min_vote: 0.35
confidence: 0.0
second_opinion: null
agreement: 0.5
max_sentences: 4000
selection: useful
hard_labels:
- duration
- reason
first_teachers:
- rules
