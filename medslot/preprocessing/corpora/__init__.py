"""Corpora as published, turned into data folders: one module per corpus."""

READERS = {
    "mtsamples": "model_labelled:read_mtsamples",
    "exect": "exect:read_exect",
    "phee": "phee:read_phee",
    "maccrobat": "maccrobat:read_maccrobat",
    "mimic": "mimic.pairing:read_mimic",
    "n2c2": "brat:read_n2c2",
    "pharmaconer": "brat:read_pharmaconer",
    "zh-adr": "conll:read_zh_adr",
    "ade": "ade:read_ade",
    "rdrs": "russian:read_rdrs",
    "rudrec": "russian:read_rudrec",
    "brat": "brat:read_brat_corpus",
    "conll": "conll:read_conll_corpus",
    **dict.fromkeys(("mimic3-demo", "mimic4-demo"), "mimic.pairing:read_mimic"),
    **dict.fromkeys(("aci-bench", "mts-dialog", "primock57"), "open_notes:read_open_corpus"),
}
"""By name, so that listing the corpora imports none of their readers."""
CORPORA = ("i2b2", *READERS, "dictionary")
