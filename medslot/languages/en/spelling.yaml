# How names are spelt and misspelt.

plural: s
vowels: aeiou
# What writers cannot hear the difference of.
unheard: {ph: f, y: i}
same_sound: {k: c, z: s}
# In chemistry one letter names another compound: sulfate and sulfite, lactose and lactase, ethyl and methyl.
chemical_ending: (?:at|it|id|os|as)[eao]$
chemical_pair: [met, et]
