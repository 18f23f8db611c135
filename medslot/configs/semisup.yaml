# Self-training around the best tagger. Three teachers vote, and the unpaired slots give values to count and swap in.
model: semisup
learner: tagger-few-labels
co_teachers: [learner, crf]
student_epochs: 4
