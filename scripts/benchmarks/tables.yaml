# The tables of the docs. A track is a folder of results/.
#   report:  one of the benchmark's own tables, over tracks with one test set. Expected configs with no result are marked.
#   rerun:   the configs that two of those tracks have. The later track's row is shown.
#   shares:  span F1 of some configs on tracks with more or fewer labels.
#   plot:    an image that is drawn from the table's results and shown under it.
#   columns: published figures, quoted here, above the scores of our runs, each given as track/config.

phee-bf16-summary: {report: summary, tracks: [phee-bf16]}
phee-summary:
  report: summary
  tracks: [phee, phee-paper]
  plot: docs/images/phee-speed.png
  caption: Span F1 against words per CPU second
phee-slots:
  report: slots
  tracks: [phee, phee-paper, phee-bf16]
  rerun: [generator, tagger]
  expected: [clinical-bert, biobert, bluebert]
phee-bf16-significance: {report: significance, tracks: [phee-bf16]}
phee-significance: {report: significance, tracks: [phee]}
phee-paper-significance: {report: significance, tracks: [phee-paper]}
phee-errors: {report: errors, tracks: [phee, phee-paper, phee-bf16], rerun: [generator, tagger]}

silver-summary: {report: summary, tracks: [silver]}
silver-significance: {report: significance, tracks: [silver]}

learning-curves:
  shares: {2: phee2, 10: phee10, 100: phee}
  plot: docs/images/learning-curves.png
  caption: Span F1 against the share of the labels
  configs: [crf, joint-supervised, joint, semisup-labels-only, semisup]
  # With all the labels nothing is unpaired, so one run serves for two configs.
  same_runs: {100: {joint: joint-supervised, semisup-labels-only: semisup}}
ingredients: {report: ingredients, tracks: [phee10]}

pharmaconer:
  columns: {Entities: official/ner/f1, Indexing: official/indexing/f1}
  published:
    All three embeddings: [0.908, 0.927]
    Medical only: [0.871, 0.912]
    Contextual only: ["0.870", 0.913]
    General only: ["0.850", 0.901]
    Best of the challenge: [0.911, 0.916]
  ours:
    pharmaconer: pharmaconer/pharmaconer
    stacked-bilstm-crf: pharmaconer-embeddings/stacked-bilstm-crf
    medical-only: pharmaconer-embeddings/medical-only
    contextual-only: pharmaconer-embeddings/contextual-only
    general-only: pharmaconer-embeddings/general-only
    crf: pharmaconer/crf
    dictionary: pharmaconer/dictionary

radicals:
  columns: {F1: span/micro/f1}
  published:
    Their test set: [0.962]
    Reports of other hospitals: [0.864]
  ours:
    further-pretrained: zh-radicals/further-pretrained
    bert-radical-crf: zh-radicals/bert-radical-crf
    no-radicals: zh-radicals/no-radicals

zh-adr:
  columns: {F1: span/micro/f1, DRN: span/DRN/f1, COM: span/COM/f1, ADR: span/ADR/f1, Unrepeated: unrepeated/span/micro/f1}
  published:
    ALBERT, BiLSTM, CRF: [0.912, "0.840", 0.923, 0.914, null]
    BERT, BiLSTM, CRF: [0.898, 0.819, 0.911, 0.899, null]
    BiLSTM, CRF: [0.897, 0.832, 0.913, 0.876, null]
  ours:
    zh-adr: zh-adr/zh-adr
    albert-bilstm-crf: zh-adr/albert-bilstm-crf
    bert-bilstm-crf: zh-adr/bert-bilstm-crf
    bilstm-crf: zh-adr/bilstm-crf
    crf: zh-adr/crf
    dictionary: zh-adr/dictionary

rdrs:
  columns:
    Entities, macro: span/macro/f1
    Relations, macro: relation/macro/f1
    Relations, micro: relation/micro/f1
    Link every pair: baseline/link every pair
    Link the nearest: baseline/link the nearest
  published:
    Joint: [0.771, 0.521, null, null, null]
    Joint, further pretrained: [0.772, 0.518, null, null, null]
    Sequential: [0.705, 0.481, null, null, null]
    Sequential, further pretrained: [0.731, 0.512, null, null, null]
  ours:
    relations-joint, no encoder: rdrs/relations-joint
    relations-sequential, no encoder: rdrs/relations-sequential

ade:
  columns:
    Entities: span/micro/f1
    Relations: relation/micro/f1
    Link every pair: baseline/link every pair
    Link the nearest: baseline/link the nearest
  published:
    SpERT, ten folds: [about 0.89, about 0.79, null, null]
  ours:
    relations-joint: ade-bert/relations-joint
    relations-joint, MiniLM-L12: ade/relations-joint
    relations-sequential, MiniLM-L12: ade-sequential/relations-sequential

rudrec:
  columns: {F1: span/micro/f1, Drugname: span/Drugname/f1, DI: span/DI/f1, ADR: span/ADR/f1}
  ours:
    bert-bilstm-crf, MiniLM-L12: rudrec/bert-bilstm-crf
    crf: rudrec/crf
    dictionary: rudrec/dictionary

selection:
  columns: {Span F1: span/micro/f1, Duration: span/duration/f1, Reason: span/reason/f1}
  ours:
    chosen: selection/useful-sentences
    at random: selection/random-sentences
