# Trial 0, with a dev F1 of 1.0000.
model: crf
tokenizer: regex
l1: 0.01
