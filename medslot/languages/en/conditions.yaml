# Conditions, under the classes of drug (drugs_classes.txt) that treat them.
treated_by:
  analgesic, gabapentinoid, muscle relaxant: >-
    pain, ache, aching, discomfort, soreness, backache, toothache, earache, sciatica, radiculopathy, neuropathy,
    neuralgia, fibromyalgia, sprain, strain, fracture, contusion, injury, cramp, cramping, dysmenorrhea, dysmenorrhoea,
    myalgia, arthralgia, pain control, pain relief, pain management, analgesia, colic, kidney stone, sore throat,
    costochondritis, anesthesia
  antimigraine drug, analgesic: >-
    headache, migraine, HA
  antipyretic, nsaid: >-
    fever, pyrexia, febrile, chills, rigors
  nsaid, gout drug, corticosteroid: >-
    arthritis, osteoarthritis, OA, gout, pseudogout, bursitis, tendinitis, tendonitis, epicondylitis, fasciitis,
    synovitis, inflammation, stiffness, hyperuricemia, pericarditis
  nsaid, gout drug, corticosteroid, diuretic: >-
    swelling
  muscle relaxant, botulinum toxin: >-
    spasm, spasticity, dystonia
  immunosuppressant, dmard, corticosteroid, aminosalicylate: >-
    flare, flare-up, rheumatoid arthritis, psoriatic arthritis, RA, lupus, SLE, vasculitis, polymyalgia rheumatica, PMR,
    giant cell arteritis, ankylosing spondylitis, sarcoidosis, transplant, rejection, immunosuppression, ITP, adrenal
    insufficiency, Crohn's, Crohn's disease, Crohn disease, ulcerative colitis, inflammatory bowel disease, IBD, Bell's
    palsy, nephrotic syndrome
  anticonvulsant, benzodiazepine: >-
    seizure, epilepsy, status epilepticus, convulsion, eclampsia
  psychotropic: >-
    depression, depressive disorder, MDD, low mood, mood, anxiety, GAD, panic, panic attack, PTSD, OCD, bipolar, mania,
    hypomania, schizophrenia, schizoaffective disorder, psychosis, hallucination, nightmare, irritability, mood
    stabilization, nerves
  psychotropic, sedative, general anesthetic: >-
    agitation, delirium, restlessness, anxiolysis
  sedative, general anesthetic: >-
    sedation, induction, intubation, paralysis
  hypnotic: >-
    insomnia, sleep, sleeplessness, trouble sleeping, difficulty sleeping
  addiction treatment, opioid antagonist: >-
    withdrawal, smoking cessation, opioid use disorder, alcohol use disorder, OUD, dependence, craving, overdose
  stimulant: >-
    ADHD, attention deficit disorder, attention deficit hyperactivity disorder, narcolepsy
  antiparkinson drug, dementia drug, multiple sclerosis drug, cholinesterase inhibitor: >-
    dementia, Alzheimer's, Alzheimer's disease, Parkinson's, Parkinson's disease, Parkinson disease, parkinsonism,
    tremor, restless legs, restless leg syndrome, multiple sclerosis, myasthenia gravis, memory loss, cerebral edema
  antihypertensive: >-
    hypertension, HTN, blood pressure, BP, hypertensive urgency, hypertensive emergency, preeclampsia, pre-eclampsia
  diuretic, inotrope, ace inhibitor: >-
    heart failure, CHF, HF, HFrEF, HFpEF, CCF, cardiomyopathy, LV dysfunction, afterload reduction
  diuretic: >-
    edema, oedema, volume overload, fluid overload, fluid retention, diuresis, ascites, effusion
  antiarrhythmic, beta blocker, nondihydropyridine, cardiac glycoside, anticoagulant: >-
    atrial fibrillation, AF, AFib, A-fib, atrial flutter, flutter, SVT, tachycardia, VT, arrhythmia, palpitation, RVR,
    AF with RVR, AFib with RVR, atrial fibrillation with RVR, rate control, rhythm control, bradycardia
  antianginal, antiplatelet: >-
    angina, coronary artery disease, CAD, ischaemic heart disease, ischemic heart disease, IHD, myocardial infarction,
    MI, NSTEMI, STEMI, ACS, acute coronary syndrome, stent, secondary prevention, heart disease
  antianginal, antiplatelet, analgesic, gabapentinoid, muscle relaxant: >-
    chest pain, chest pressure
  vasopressor, fluid: >-
    shock, hypotension, dehydration, hypovolemia, hydration, resuscitation, cardiac arrest, orthostasis
  lipid-lowering drug: >-
    hyperlipidemia, hyperlipidaemia, HLD, dyslipidemia, hypercholesterolemia, hypercholesterolaemia, cholesterol,
    hypertriglyceridemia
  antithrombotic: >-
    DVT, deep vein thrombosis, deep venous thrombosis, pulmonary embolism, PE, VTE, thrombosis, thrombus, clot, blood
    clot, thromboprophylaxis, anticoagulation, stroke, CVA, TIA, mechanical valve, mechanical mitral valve, mechanical
    aortic valve, peripheral arterial disease
  hemostatic, uterotonic: >-
    bleeding, bleed, hemorrhage, haemorrhage, menorrhagia, heavy periods, epistaxis, nosebleed, hematemesis, melena,
    atony
  antidiabetic: >-
    diabetes, diabetes mellitus, DM, DM2, DMII, T2DM, T1DM, IDDM, NIDDM, prediabetes, hyperglycemia, hyperglycaemia,
    DKA, diabetic ketoacidosis, hypoglycemia, hypoglycaemia, blood sugar, glycemic control, glycaemic control, PCOS
  weight-loss drug: >-
    obesity, weight loss, weight management, appetite
  thyroid hormone, antithyroid drug: >-
    hypothyroidism, hyperthyroidism, thyrotoxicosis, Graves disease, Graves' disease, Hashimoto's, underactive thyroid,
    thyroid
  osteoporosis drug, vitamin d: >-
    osteoporosis, osteopenia, bone protection, bone health, vitamin D deficiency, hypercalcemia
  respiratory drug: >-
    asthma, COPD, emphysema, wheeze, wheezing, bronchospasm, shortness of breath, SOB, dyspnea, dyspnoea,
    breathlessness, cough, coughing, congestion, croup, stridor, bronchiolitis, chest tightness, secretions, reactive
    airway disease
  antihistamine: >-
    seasonal allergies, environmental allergies, allergy symptoms, hay fever, hayfever, rhinitis, allergic reaction, bee
    sting, anaphylaxis, angioedema, hives, urticaria, postnasal drip, runny nose, anaphylactic reaction, anaphylactic
    shock, SJS, Stevens-Johnson syndrome, toxic epidermal necrolysis, DRESS syndrome, throat swelling, throat closes,
    throat closing, tongue swelling, lip swelling
  antihistamine, skin drug, retinoid, corticosteroid: >-
    itch, itching, itchiness, pruritus, rash
  skin drug, retinoid, corticosteroid: >-
    eczema, dermatitis, psoriasis, acne, rosacea, dry skin, wart, poison ivy
  antimicrobial: >-
    infection, pneumonia, PNA, CAP, HAP, VAP, LRTI, URTI, URI, UTI, cystitis, pyelonephritis, urosepsis, prostatitis,
    cellulitis, abscess, impetigo, folliculitis, osteomyelitis, endocarditis, meningitis, encephalitis, bacteremia,
    bacteraemia, otitis, otitis media, otitis externa, pharyngitis, tonsillitis, strep throat, strep, mastitis,
    diverticulitis, cholecystitis, cholangitis, appendicitis, peritonitis, SBP prophylaxis, C diff, C difficile, H
    pylori, CMV, MRSA, MSSA, GBS, PJP, PCP prophylaxis, tuberculosis, TB, HIV, hepatitis B, hepatitis C, influenza, flu,
    COVID, COVID-19, shingles, herpes, herpes zoster, HSV, cold sore, thrush, candidiasis, tinea, tinea pedis, tinea
    corporis, athlete's foot, onychomycosis, vaginosis, chlamydia, gonorrhea, syphilis, Lyme disease, malaria, scabies,
    bite, neutropenic fever, febrile neutropenia, surgical prophylaxis, septic arthritis, chorioamnionitis
  antimicrobial, vasopressor, fluid: >-
    sepsis, septic shock
  antimicrobial, respiratory drug: >-
    sinusitis, bronchitis, exacerbation, COPD exacerbation, exacerbation of COPD, bronchiectasis
  eye drug: >-
    glaucoma, dry eye, conjunctivitis, blepharitis, macular degeneration, corneal abrasion
  acid suppressant, antacid: >-
    GERD, GORD, reflux, reflux disease, heartburn, indigestion, dyspepsia, gastritis, esophagitis, oesophagitis, ulcer,
    ulcer disease, Barrett's esophagus, GI prophylaxis, GI ppx, gastroprotection, gastric protection, stomach protection
  antiemetic: >-
    nausea, vomiting, emesis, N/V, PONV, vertigo, dizziness, motion sickness, sickness, gastroparesis, hyperemesis
  laxative, antidiarrheal, antispasmodic: >-
    constipation, diarrhea, diarrhoea, loose stools, IBS, irritable bowel syndrome, bloating, gas, hemorrhoids,
    haemorrhoids, bowel regimen, colitis, pancreatic insufficiency
  laxative: >-
    cirrhosis, encephalopathy, varices, portal hypertension
  urologic drug, alpha blocker, pde5 inhibitor: >-
    BPH, benign prostatic hyperplasia, benign prostatic hypertrophy, enlarged prostate, urinary retention, overactive
    bladder, incontinence, urgency, dysuria, nocturia, LUTS, erectile dysfunction
  contraceptive, estrogen, progestin, androgen: >-
    contraception, menopause, menopausal symptoms, hot flashes, hot flushes, hypogonadism, endometriosis, cervical
    ripening, induction of labor, induction of labour, augmentation
  antineoplastic: >-
    cancer, carcinoma, adenocarcinoma, lymphoma, leukemia, leukaemia, myeloma, melanoma, sarcoma, glioblastoma, tumor,
    tumour, metastases, NSCLC, AML, CLL, CML
  iron, growth factor: >-
    anemia, anaemia, iron deficiency, iron deficiency anemia, iron deficiency anaemia, B12 deficiency, folate
    deficiency, neutropenia
  electrolyte, potassium binder, phosphate binder: >-
    hypokalemia, hypokalaemia, hyperkalemia, hyperkalaemia, hypomagnesemia, hyponatremia, hyponatraemia, hypocalcemia,
    hypophosphatemia, hyperphosphatemia, acidosis, repletion
  ace inhibitor, angiotensin receptor blocker: >-
    CKD, kidney disease, proteinuria, albuminuria, microalbuminuria, nephropathy, renal protection
  none: >-
    kidney injury, AKI, renal failure, renal impairment, renal insufficiency, nephritis, nephrotoxicity, hepatotoxicity,
    hepatitis, liver injury, transaminitis, elevated LFTs, elevated transaminases, deranged LFTs, elevated liver
    enzymes, jaundice, pancreatitis, pneumonitis, myopathy, myositis, rhabdomyolysis, thrombocytopenia, pancytopenia,
    leukopenia, agranulocytosis, bruising, hematoma, hematuria, QT prolongation, QTc prolongation, prolonged QT, heart
    block, syncope, lightheadedness, drowsiness, somnolence, sleepiness, grogginess, confusion, fatigue, tiredness,
    lethargy, weakness, dry mouth, weight gain, GI upset, stomach upset, upset stomach, GI intolerance, flushing,
    blurred vision, blurry vision, tinnitus, hair loss, alopecia, mucositis, gynecomastia, gynaecomastia, sexual
    dysfunction, low libido, decreased libido, akathisia, dyskinesia, serotonin syndrome, neuroleptic malignant
    syndrome, red man syndrome, infusion reaction, respiratory depression, tendon rupture, myoclonus, numbness,
    tingling, paresthesia, vivid dreams, jitteriness, metallic taste, photosensitivity, falls, dizzy, drowsy, nauseous,
    nauseated, groggy, sleepy, jittery, lightheaded, itchy
plurals: s, es
# A word that ends so is a condition.
endings: itis, emia, algia, opathy, openia, iasis, toxicity
# Before or after a condition, and part of its span.
modifiers: >-
  acute, chronic, recurrent, persistent, severe, moderate, mild, breakthrough, essential, primary, paroxysmal, atrial,
  postoperative, post-op, postop, post-operative, incisional, surgical, neuropathic, nerve, diabetic, peripheral,
  musculoskeletal, muscle, joint, back, low, lower, upper, left, right, bilateral, knee, hip, shoulder, neck, ankle,
  wrist, elbow, foot, leg, arm, hand, abdominal, pelvic, flank, epigastric, stomach, dental, ear, eye, throat, lip,
  tongue, facial, skin, wound, sinus, urinary, tract, respiratory, chest, yeast, fungal, bacterial, viral, oral,
  vaginal, allergic, atopic, contact, aspiration, community-acquired, hospital-acquired, community, acquired,
  congestive, systolic, diastolic, ischemic, pulmonary, portal, hepatic, gastroesophageal, acid, peptic, gastric,
  duodenal, stress, gi, gastrointestinal, major, generalized, generalised, social, high, elevated, uncontrolled,
  gestational, alcohol, opioid, nicotine, breast, lung, prostate, colon, ovarian, pancreatic, metastatic, interstitial,
  aortic, mitral, valve, tension, cluster, bone, urge, infective, nodular, cystic, blistering, menstrual, postpartum,
  uterine, nasal, lumbar, cervical, plantar, lateral, rheumatoid, pernicious, orthostatic, streptococcal, type 1, type
  2, type i, type ii
tails: prophylaxis, ppx, prevention, control, exacerbation, flare, disorder, disease, infection, deficiency
