# SpERT's design: one encoder classifies spans, then pairs of them. BIO tags give each span a second opinion.
extends: relations-sequential
model: relations-joint
encoder: google-bert/bert-base-uncased
tagging_weight: 1.0
epochs: 7
encoder_learning_rate: 8.0e-5
