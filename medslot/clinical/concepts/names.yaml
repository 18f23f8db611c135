# What the linker knows of names in a terminology or a corpus, beyond the drug vocabulary in languages/.
# Entries are separated by commas.

stop_words: of, the, and, with, de, del, la, el, los, las, con
# Terminologies end a name with these, and notes do not.
unsaid_endings: anhydrous, monohydrate, dihydrate, trihydrate, hemihydrate, usp
# What a name means the same without: the "+" that joins two drugs (but not that of "CD4+"), "vitamin" before "B12",
# and the Spanish for "antibody" before "anti-".
unsaid: '\+(?=\s?\w)|\bvit(?:amina?s?|\.)? (?=b ?-?\d)|\b(?:anticuerpos?|ac\.?) (?=anti)'
spelt_out: {(-)-: levo, (−)-: levo, (+)-: dextro, α: alfa, β: beta, γ: gamma, κ: kappa, λ: lambda, ®: "", ™: ""}
spanish_salts: clorhidrato, sodico, sodica, potasico, potasica, calcico, calcica

# Names of one substance. Any of a line may stand for any other.
synonyms:
  - ácido acetilsalicílico, aas
  - metamizol, dipirona
  - micofenolato mofetilo, mmf
  - tiamina, vitamina b1
  - piridoxina, vitamina b6

# Chemical symbols count only in this case: "Ca" is calcium, and "CA" is not.
symbols:
  Ca: calcium, calcio
  Cl: chloride, cloro
  Cu: copper, cobre
  Fe: iron, hierro
  K: potassium, potasio
  Li: lithium, litio
  Mg: magnesium, magnesio
  Na: sodium, sodio
  Zn: zinc, cinc
