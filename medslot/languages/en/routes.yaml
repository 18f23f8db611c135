route:
  oral: po, p o, by mouth, oral, orally, per os, per oral, per mouth, by the mouth, swallow, swish and swallow, in mouth
  intravenous: iv, ivp, ivpb, intravenous, intravenously, into a vein, into the vein, via picc, via central line
  intramuscular: im, intramuscular, intramuscularly, into the muscle, into a muscle, in the muscle, into muscle
  subcutaneous: >-
    sc, sq, s/c, s/q, subq, sub q, subcu, sub cu, subcut, sub cut, subcutaneous, subcutaneously, sub cutaneous,
    sub cutaneously, under the skin, under skin, beneath the skin, into the skin
  sublingual: sl, s/l, sublingual, sublingually, subling, under the tongue, under tongue, under your tongue
  inhaled: >-
    inhale, inhaled, by inhalation, via inhalation, via inhaler, by inhaler, into the lungs, via spacer, nebulize,
    nebulized, nebulised, nebulizer, nebuliser, nebulization, nebulisation
  topical: top, topical, topically, to skin, to the skin, onto the skin, on the skin, externally
  transdermal: td, transdermal, transdermally
  rectal: pr, rectal, rectally, per rectum, into the rectum, in the rectum, rectum
  ophthalmic: os, ophthalmic, ophth, ophthalmically, eye, left eye, right eye, l eye, r eye, affected eye, one eye, 1 eye
  otic: otic, ear, left ear, right ear, l ear, r ear, affected ear, one ear
  nasal: nasal, nasally, intranasal, intranasally, nostril, one nostril, 1 nostril, nose, nas, alternating nostrils, alternate nostrils
  enteral: >-
    ngt, ng tube, og, ogt, og tube, nj, njt, nj tube, peg, peg tube, pej, gt, gtube, j tube, via g tube, per g tube,
    by g tube, the g tube, through g tube, per tube, via tube, feeding tube, enteral, enterally, nasogastric,
    nasogastric tube, orogastric, orogastric tube, gastrostomy, gastrostomy tube, jejunostomy, jejunostomy tube, dobhoff
  vaginal: vaginal, vaginally, pv, per vagina, intravaginal, intravaginally, vagina
  buccal: buccal, buccally
  intrathecal: intrathecal, intrathecally
  epidural: epidural, epidurally
  intradermal: intradermal, intradermally
both_sides:
  ophthalmic: ou, each eye, both eyes, per eye, eyes, ea eye, each affected eye
  otic: au, each ear, both ears, per ear, ears, ea ear, each affected ear
  nasal: each nostril, ien, both nostrils, per nostril, nostrils, ea nostril, each nare, each naris, both nares, nares
# Intravenous, unless another route is named. An amount beside a drip is its rate or what the bag holds.
infusion:
  drip: drip
  infusion: infusion, infused, infuse
