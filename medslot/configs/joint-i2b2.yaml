# The paper's joint run over words, with the i2b2 notes that 'medslot prepare i2b2 --unpaired' set aside.
extends: lstm
model: joint
alpha: 1.0
beta: 0.1
gamma: 1.0
delta: 0.1
cycle: gumbel
# The paper is silent on the rest. At a temperature of 1, gamma's gradient drowns that of the pairs in the NLU.
temperature: 10.0
cycles_after: 2
# About its ratio of unpaired sentences to pairs.
unpaired_batch_size: 8
