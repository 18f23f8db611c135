# Products that act where they are put, and so are not the drug that is swallowed or injected.

# The words that say so, by site. A step's route says so too.
forms:
  topical: [cream, ointment, oint, lotion, gel(?!.?cap), shampoo, topical]
  ophthalmic: ['eye ?(?:drops?|gtts?|ointment)', ophthalmic]
  otic: ['ear ?drops?', otic]
  vaginal: [vaginal]
  nasal: ['(?:intra)?nasal', nose spray]
  inhaled: [inhaler, inhaled, inhalation, HFA, 'neb(?:s|uli[sz]er)?']
  flush: ['(?:lock )?flush(?:es)?']

# Brands, ingredients and first classes that are nearly always used there.
names:
  topical: [Aczone, Benzamycin, Betnovate, Clindagel, Cortaid, Cortizone, Cutivate, Diprolene, Diprosone, Efudex, Elocon,
    Flector, Hytone, Ibugel, Locoid, Lotrisone, MetroCream, MetroGel, Noritate, Pennsaid, Protopic, Regaine, Rogaine,
    Solaraze, Valisone, Westcort, alclometasone, amcinonide, ciclopirox, clobetasol, clobetasone, desonide,
    desoximetasone, diflorasone, econazole, fluocinonide, halcinonide, halobetasol, mupirocin, pimecrolimus, tolnaftate]
  ophthalmic: [Acular, Acuvail, Cequa, Ciloxan, Econopred, Gentak, Ikervis, Maxidex, Maxitrol, Ocufen, Ocuflox, Omnipred,
    Pred Forte, Pred Mild, Quixin, Restasis, TobraDex, Tobrex, Vigamox, Zymar, besifloxacin, bromfenac, carteolol,
    difluprednate, dorzolamide, fluorometholone, levobunolol, loteprednol, nepafenac, timolol, eye drug, glaucoma drug]
  otic: [Cetraxal, Cipro HC, Ciprodex]
  nasal: [Avamys, Beconase, Flixonase, Flonase, Nasacort, NasalCrom, Nasalide, Nasarel, Nasonex, Omnaris, Qnasl, Rhinocort,
    Rinatec, Vancenase, Veramyst, Xhance, Zetonna]
  inhaled: [Aerobid, Aerospan, Alvesco, ArmonAir, Arnuity, Asmanex, Azmacort, Becloforte, Beclovent, Becotide, Clenil,
    Flixotide, Flovent, ICS, Intal, Pulmicort, Qvar, Soprobec, Vanceril]
  flush: [Hep-Lock, Hepsal, heparinized saline, heparinised saline]

# Only these come as separate treatments for the nose and the lungs. They keep their classes there.
airway_drugs: [beclomethasone, budesonide, ciclesonide, corticosteroid, cromolyn, flunisolide, fluticasone, ipratropium,
  mometasone, triamcinolone]

# A dose in one of these, with no word of a site, is for the whole body, unless a nebuliser may take the drug.
systemic_units: [mg, tablet, capsule]
nebulized: [budesonide, cromolyn, ipratropium]
# Drugs of these classes reach the whole body through the skin.
absorbed: [addiction treatment, benzodiazepine, contraceptive, hormone, nitrate, opioid]

# A local product keeps these classes, has its site put before those, and loses the rest.
kept_classes: [antiseptic, emollient, eye drug, glaucoma drug, local anesthetic, mydriatic, skin drug]
sited_classes: [antibiotic, antifungal, antihistamine, antiviral, beta blocker, corticosteroid, nsaid, retinoid]
