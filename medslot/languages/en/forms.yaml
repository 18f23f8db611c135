# What can be counted.
form:
  tablet: tab, tabs, tablet, tablets, tbl, tbls, tblt, tb, tbs, pill, pills, caplet, caplets, tabl
  capsule: cap, caps, capsule, capsules, capsul, softgel, softgels, gelcap, gelcaps, perle, perles
  puff: puff, puffs, pf, pfs, pff, pffs, actuation, actuations, actuat, act, suck, sucks, inhalation(s)
  drop: drop, drops, gtt, gtts, drp, drps, eyedrop, eyedrops
  spray: spray, sprays, squirt, squirts, spr, sniff, sniffs
  patch: patch, patches, plaster, plasters
  suppository: supp, supps, suppos, suppository, suppositories
  pessary: pessary, pessaries, ovule, ovules
  lozenge: lozenge, lozenges, loz, troche, troches, pastille, pastilles
  sachet: sachet, sachets, sach, packet, packets, pkt, pkts, envelope, envelopes
  vial: >-
    vial, vials, amp, amps, ampule, ampules, ampoule, ampoules, nebule, nebules, respule, respules, unit dose, unit doses
  film: film, films, wafer, wafers
  application: application, applications, appl, applic, applicator, applicators, applicatorful, applicatorfuls, applicator full
  injection: injection, injections, inj, shot, shots, syringe, syringes, pen, pens, autoinjector, auto injector
  spoonful: spoon, spoons, spoonful, spoonfuls, spoonsful, spoonfull, spoonfulls, spn
  capful: capful, capfuls, cap full
  scoop: scoop, scoops, scoopful, scoopfuls
  dropperful: dropperful, dropperfuls, dropper, droppers
  gummy: gummy, gummies, chews
  piece: piece, pieces, gum, gums
  blister: blister, blisters
  cartridge: cartridge, cartridges
  enema: enema, enemas
  ring: ring, rings
  implant: implant, implants
  strip: strip, strips, lancet, lancets, needle, needles
  pad: pad, pads, swab, swabs, wipes
  bottle: bottle, bottles, carton, cartons, cans
  bar: bar, bars
inhalation:
  puff: inhalation, inhalations, inh, inhal
  vial: neb, nebs
# Counted after a number, but no form by itself.
device:
  pump: pump, pumps
  tablet: t, ts
  capsule: c, cs
  puff: p
doses:
  dose: dose, doses, dosages, metered dose, metered doses
container: tube, tubes, jar, tub, box, boxes, canister, inhaler, inhalers, pack, packs, blister pack, blister packs, op, kit
# Sold by the gram, so that a large weight beside one is the pack.
spread: cream, ointment, oint, ung, gel, lotion, paste, foam
cup: glass, glasses, glassful, cup, cups, tumbler
