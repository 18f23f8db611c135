# A note's headings, and what each implies of the drugs under it. The format is that of cues.yaml.
# A heading is read by the words that it holds. Where several entries give a value, the first here wins.

- status: no_record
  words: family history|hx, fh, fhx
- status: allergy
  when: current
  words: >-
    allergies, allergy, allergic, allergen, allergens, intolerances, adverse drug? reactions, adr, adrs
- {status: held, words: "on hold, held, hold, withheld, paused"}
- status: stopped
  when: past
  words: >-
    past|previous|prior|failed medication|medications|meds|medicines|trials|treatments|therapies, tried
- {status: stopped, words: "stop, stopped, discontinue, discontinued"}
- {status: not_taken, words: "not taking|given, contraindications, contraindicated, avoid"}
- {status: possible, when: plan, words: "options, alternatives"}
- action: start
  when: plan
  words: >-
    start, new medications|medication|meds|medicines|prescriptions, medications|medicines started
- {action: continue, when: plan, words: "continue, continued, unchanged"}
- when: plan
  words: >-
    plan, plans, assessment, assessments, impression, recommendation, recommendations, recs, instructions, disposition,
    follow up, followup, prescriptions, rx, orders, on|at|upon discharge, discharge medications|medication|meds|medicines
- when: during
  words: >-
    course, procedure, procedures, operation, operative, technique, anesthesia, anaesthesia, premedication, sedation,
    findings, treatment, administered, given, infusions, fluids, emergency, delivery, exam, examination
- when: current
  words: >-
    medications, medication, meds, medicines, drugs, dh, dhx, history, hpi, pmh, subjective, complaint, review of systems,
    immunizations, immunisations, diagnosis, diagnoses, indications
