# For `medslot adapt`. The result is the starting model with learnt corrections.
model: adapt
start: default
