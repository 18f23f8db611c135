# The model that ships. build.py trains it twice: briefly to start the teacher from, then with the teacher's labels.
extends: records
reads_exports: true
word_vectors: google-bert/bert-base-uncased
batch_tokens: 2400
dropout: 0.2
select: last
