# results/CORPUS.json holds the results.json of each of these benchmarks, under the name of its --out folder.
# Systems have been tested against each other only within one benchmark.
corpora:
  mtsamples: [silver, silver10]
  phee: [phee, phee-paper, phee-bf16, phee-lstm, phee2, phee10, selection]
  pharmaconer: [pharmaconer, pharmaconer-xlmr, pharmaconer-embeddings]
  zh-adr: [zh-adr, zh-radicals]
  rdrs: [rdrs]
  ade: [ade, ade-bert, ade-sequential]
  rudrec: [rudrec]

# The tables of the docs, each of one kind:
#   benchmarks: slot F1 in the paper's layout, over benchmarks with one test set. `rerun` names the configs that two
#               of them have, of which the later row is shown.
#   shares:     span F1 of some configs with more or fewer labels, and its plot.
#   columns:    published figures, quoted here, above the scores of our runs, each given as benchmark/config.
tables:
  silver:
    benchmarks: [silver]

  unpaired-text:
    columns: {Macro F1: slot/macro/f1, Micro F1: slot/micro/f1}
    ours:
      pairs-only: silver10/pairs-only
      pairs-and-cycle: silver10/pairs-and-cycle
      pairs-and-text: silver10/pairs-and-text

  phee:
    benchmarks: [phee, phee-paper, phee-bf16, phee-lstm]
    rerun: [generator, tagger, lstm, lstm-bpe]

  learning-curves:
    shares: {2: phee2, 10: phee10, 100: phee}
    plot: docs/images/learning-curves.png
    caption: Span F1 against the share of the labels
    configs: [crf, joint-supervised, joint, semisup-labels-only, semisup]
    # With all the labels nothing is unpaired, so one run serves for two configs.
    same_runs: {100: {joint: joint-supervised, semisup-labels-only: semisup}}

  pharmaconer:
    columns: {Entities: official/ner/f1, Indexing: official/indexing/f1}
    published:
      All three embeddings: [0.908, 0.927]
    ours:
      pharmaconer: pharmaconer-xlmr/pharmaconer
      stacked-bilstm-crf: pharmaconer-embeddings/stacked-bilstm-crf
      medical-only: pharmaconer-embeddings/medical-only
      contextual-only: pharmaconer-embeddings/contextual-only
      general-only: pharmaconer-embeddings/general-only
      crf: pharmaconer/crf

  zh-adr:
    columns: {F1: span/micro/f1}
    published:
      ALBERT, BiLSTM, CRF: [0.912]
      BiLSTM, CRF: [0.897]
    ours:
      zh-adr: zh-adr/zh-adr
      bilstm-crf: zh-adr/bilstm-crf
      crf: zh-adr/crf
      dictionary: zh-adr/dictionary

  radicals:
    columns: {F1: span/micro/f1}
    ours:
      bert-radical-crf: zh-radicals/bert-radical-crf
      no-radicals: zh-radicals/no-radicals
      further-pretrained: zh-radicals/further-pretrained

  rdrs:
    columns: {Entities: span/macro/f1, Relations: relation/macro/f1}
    published:
      Joint: [0.771, 0.521]
      Sequential: [0.705, 0.481]
    ours:
      relations-joint: rdrs/relations-joint
      relations-sequential: rdrs/relations-sequential

  ade:
    columns: {Entities: span/micro/f1, Relations: relation/micro/f1, Every pair: baseline/link every pair}
    published:
      SpERT, ten folds: [about 0.89, about 0.79, null]
    ours:
      relations-joint: ade-bert/relations-joint
      relations-joint, MiniLM: ade/relations-joint
      relations-sequential, MiniLM: ade-sequential/relations-sequential

  rudrec:
    columns: {F1: span/micro/f1}
    ours:
      bert-bilstm-crf: rudrec/bert-bilstm-crf
      crf: rudrec/crf

  selection:
    columns: {Span F1: span/micro/f1}
    ours:
      ranked: selection/useful-sentences
      random: selection/random-sentences
