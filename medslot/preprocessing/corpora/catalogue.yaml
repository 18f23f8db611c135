# What `medslot fetch` downloads: for each name, base addresses, and under each its files with their checksums.
mtsamples:
  terms: Sample notes of MTSamples (https://mtsamples.com), which asks for credit and a link. This copy is Apache-2.0.
  save_as: mtsamples.zip
  files:
    https://github.com/Machine-Learning-for-Medical-Language/ctakes-examples/archive/:
      630a09ec0805d6ca6908d928b5dea757478d8f4d.zip: null  # `prepare` checks each note's text.
phee:
  terms: PHEE, Sun et al. 2022 and 2024. MIT licence.
  files:
    https://raw.githubusercontent.com/ZhaoyueSun/phee-with-chatgpt/a90c680b08464e731635eb2d2f2c49be6ad5e3e5/data/datasets/phee2/source/:
      train.json: sha256:381210851bfc8ac7e34eeba1e134bb4b9be595f29806eb687c42b7623f536ace
      dev.json: sha256:3fef1a8efe87bf144c6eca2ede1e5ade5c6d77444477924483d22f955385375f
      test.json: sha256:230bca8c6164d40c54b5e7b7eb9f7eb560da94b27229d940cbc516f157aba4e8
maccrobat:
  terms: MACCROBAT2020, Caufield et al. 2019. CC BY 4.0.
  save_as: MACCROBAT2020.zip
  files:
    https://ndownloader.figshare.com/files/:
      "21489405": md5:9d090f3e0719e77e7a33c38750548bb8
pharmaconer:
  terms: PharmaCoNER, Gonzalez-Agirre et al. 2019. CC BY 4.0; SNOMED CT has its own licence.
  files:
    https://zenodo.org/record/4270158/files/:
      pharmaconer.zip: null
zh-adr:
  terms: Chinese ADR corpus, Wei et al. 2023. No licence is stated.
  files:
    https://raw.githubusercontent.com/2193355137/NER-dataset/1f620bf69060a46a2f88364e7766405bf5b396ca/dataset/:
      example.dev: sha256:05c5784925278ede77980f42e3b15aa1f7e09424557ba4432df3e0239f580457
      example.test: sha256:5c5ffb1a22251bd03c124f4aab32aba5283a794303f55eb65f00aac053f0c917
ade:
  terms: ADE corpus, Gurulingappa et al. 2012, as converted by Eberts and Ulges 2020. No licence is stated.
  files:
    https://raw.githubusercontent.com/YoumiMa/TablERT/4eab904878edd5a12dd9dbac021b1f958461dfe2/data/datasets/ade/:
      ade_split_0_test.json: sha256:6d6a3584d3876a35854ef703f7a7059363599ad7ed3ab9c3e6e449ae8a252e9a
      ade_split_0_train.json: sha256:6624ac4d015c75f551aa15a43bd05e268082d98297d18269662737f7df358365
      ade_types.json: sha256:3675aea50f600cb61d4e55ffa2e376ac64385a3d8a6e8f54c27e07ab44f46919
rdrs:
  terms: The open sample of RDRS, Sboev et al. 2022. No licence is stated.
  files:
    https://raw.githubusercontent.com/sag111/med-demo-service_react/4dd8470ad4c4711c89bbcafd71230c6094e06fe1/data/:
      example.json: sha256:016118e1269d6bb1773b37c9bd70fb71c15aa86341cf6170cf70d566e8f9529d
    https://raw.githubusercontent.com/sag111/RDRS/5b63bd0c3ad53f767eedca1bab485f8495ab4ca6/assets/:
      sample_doc.json: sha256:3c7f7f8ce765cc1d7ea8aa9393a3c0203eaee486bd4657b3183b610cc440d839
rudrec:
  terms: RuDReC, Tutubalina et al. 2020. No licence is stated.
  files:
    https://raw.githubusercontent.com/cimm-kzn/RuDReC/c65741fbcfd4dcae54e135c47ce9e648f22793a6/data/:
      rudrec_annotated.json: sha256:bb58f84d86ebae8dd122a9d8b99c173b84190cd31e70ad0143c2fd466245cb0f
mimic3-demo:
  terms: MIMIC-III demo, Johnson, Pollard and Mark, PhysioNet. ODbL 1.0.
  files:
    https://raw.githubusercontent.com/sunlabuiuc/PyHealth/0a75f99dba1fb96d6d9876790edecf252fd0d2f4/test-resources/core/mimic3demo/:
      PRESCRIPTIONS.csv.gz: sha256:18c6d0f2ace9d572fd377d1171d4b4174499f9cce899f529c276277c190a6702
mimic4-demo:
  terms: MIMIC-IV demo 2.2, Johnson et al., PhysioNet. ODbL 1.0.
  files:
    https://raw.githubusercontent.com/ipolharvard/ethos-paper/3a8e289e09b6bfbaf0fd88341ae585cf53a55804/ethos/data/mimic-iv-2.2/:
      hosp/prescriptions.csv.gz: sha256:33c392ba5b9299b08eca0a61911ba106f0aebdba26ed31b856bb9ffd49fe3654
      hosp/pharmacy.csv.gz: sha256:3403865a279464b14d038a66b30ba3d609933f517262ea0402fef020046bd197
aci-bench:
  terms: ACI-Bench, Yim et al. 2023. CC BY 4.0.
  files:
    https://raw.githubusercontent.com/wyim/aci-bench/b909b2bb9cf1d19de08df15cddde7bd0179665e4/data/challenge_data/:
      clef_taskC_test3.csv: sha256:d3c18362a42124ea2bd1b2b4b66ba76a11bb123dfdb416471ae3b5924d1428ec
      clinicalnlp_taskB_test1.csv: sha256:5cc4008e68545f84913744a8e493a58bdf17ba7e1b7a0be46d6943d6bfca9471
      clinicalnlp_taskC_test2.csv: sha256:599e3330a14e25a0e056aee1365ffac7ebe50058f15821eae42a5513c2bb5a4f
      train.csv: sha256:6c778d4ac5e6cc6f1964786f9286e8d765c210f22ed6b57f83aff8497409cea4
      valid.csv: sha256:6629e89e3fb409d2b3eceab60dc7b32fe1d3fb8d4e07795039284965522aa4d0
mts-dialog:
  terms: MTS-Dialog, Ben Abacha et al. 2023. CC BY 4.0.
  files:
    https://raw.githubusercontent.com/abachaa/MTS-Dialog/3ff0801933608d6f570468c13125125fb5cabdea/Main-Dataset/:
      MTS-Dialog-TestSet-1-MEDIQA-Chat-2023.csv: sha256:b4d38dd2c99b2e9860099abcf653f1e0f3e9b69f9fcc45be2a2699b37a4d2f37
      MTS-Dialog-TestSet-2-MEDIQA-Sum-2023.csv: sha256:226644466ed3af82382b327a3e684aab70aa605b96cfd93b04f584f1826ab1a6
      MTS-Dialog-TrainingSet.csv: sha256:65a28681dd59fc159681ea026e44610f2af7bc64a0e7f892d763eb03d9f503dc
      MTS-Dialog-ValidationSet.csv: sha256:227206520c4534381c0d7fba6d3f09319a9af5a6d9603a93c0341af1198e3958
primock57:
  terms: PriMock57, Papadopoulos Korfiatis et al. 2022. CC BY 4.0.
  files:
    https://raw.githubusercontent.com/babylonhealth/primock57/cd2ac707ad03cb4d2531f4ec6b90c659bf4357c5/notes/:
      day1_consultation01.json: sha256:ebab4d30f5b31f5a68261840c39461a52a8eeeec55fd7312dbb18ff51e223c33
      day1_consultation02.json: sha256:074cb1826b76feeb9f632ef1e4667704ce89d73c01ce1677686b2c81cd61cfc5
      day1_consultation03.json: sha256:06dcd4e4357cd79472bc59b022406a68975b800cba53274192d0eeefec0493ed
      day1_consultation04.json: sha256:2ebdf203b92f6e7d4f629a080bf906489b39327e9f50763bcd62cb7c69685c6a
      day1_consultation05.json: sha256:98391332e8a768a03a522f54bad29c6eda797ece4d536dd699ef8dd3c1a39575
      day1_consultation06.json: sha256:1899806079f35a28e593f7198c0bff7d2a49b687016ed03fa6419d24f667c913
      day1_consultation07.json: sha256:d53dbcb12a1e77dd32ddbb6043441bb0d7a620f4227f70183519e1f360ab0e71
      day1_consultation08.json: sha256:7bed5f58675f0863426a58eed14f6c199c4043ddd7a1cb7493887702c72ef5b6
      day1_consultation09.json: sha256:62f1d7ff8a1909002c40c14a19598a1231e2a38cd5433ebf54fb1e001e668cc5
      day1_consultation10.json: sha256:5f83eb6bd11de41e31f08c941044d2e5da255d01815cd64c742c470efedde471
      day1_consultation11.json: sha256:3b217614080a07faa10819ac935794ed9f31420bc5b1fe1dfa60b7611b98e52a
      day1_consultation12.json: sha256:13819776f10607e86673fa522a8834ad1671373854fc3e58a6c49c7587293468
      day1_consultation13.json: sha256:2486a554a7533abe7df4ab39751475a6b43d206a0dfae947a259a5a5ceafaf39
      day1_consultation14.json: sha256:9be1382db6332fa1d9ea17c98f372685344f65d0f5fbcc091ea6e0e54e41af80
      day1_consultation15.json: sha256:a206a03a6d0d328a37b081843dc84aa9de945fb1d3d9a57cfdb96563a7c7c894
      day2_consultation01.json: sha256:03ab8e3860937cd3b185fdae173b21603e9ddfabcafb3eb573147766a1053f9a
      day2_consultation02.json: sha256:d6f2876af9113a0d75a1c25cca073530f8267679b5fb6ba8f273824c99a4c542
      day2_consultation03.json: sha256:561a769075241d210b17f65089ef951ea8199aac2f64efe2d9488f19f5aaeab4
      day2_consultation04.json: sha256:a20a57a21a93e970911168c0d709b20bcdae6dcd28bab02daf8adc12fc260fcf
      day2_consultation05.json: sha256:d6e866cb97f69db7504dfebe1c898d4291dab8bbca909e3ad21f2900b6237a63
      day2_consultation06.json: sha256:6a431e2c388c921e7d956a6e931d2aa8508f25e33e19cb3b19b0fa81c5480ec2
      day2_consultation07.json: sha256:3a567e8a7e743a18ce07e98051a36fd6ea86ff489380a2fd87c93fa07194db1b
      day2_consultation08.json: sha256:67c2661b01447f0f4be9d7ba3e5d30d790c79b3efa45a7e1ed185caa438c2233
      day2_consultation09.json: sha256:c8d2084da911ad35df556b0f40a1dff13ac45b844fc7252cba595f9b685b796e
      day2_consultation10.json: sha256:61b21d470b6689f1868b20b3bcebacc1ef319f94384dcedd72ed0512412a97b0
      day3_consultation01.json: sha256:e9489bb8e0b3a4a393b6f24e9f879ce0636410e66f09573c3dd621be74bc2716
      day3_consultation02.json: sha256:3916ce798884693f3e11427a792dee26a3f959a1098ba1ddf61793c6dec387be
      day3_consultation03.json: sha256:67ae0d7b5e7dc95028079c01b5bdaba4d36dec4e25e3b71f30c4ce732ce44ff4
      day3_consultation04.json: sha256:07571844a8d06e9382c83d048a209499c9fc9dcd1bb427295ae7c55a63e188bf
      day3_consultation05.json: sha256:c5ccb7fcaa3d8d6e6b17544e41b0e3f22707d1bb0ad699cbef8e374c0e59b329
      day3_consultation06.json: sha256:9025f23a08549a6bb810018a4106875fa1ff42c97b498373f29b26cb5ed33e1b
      day3_consultation07.json: sha256:8bf431ec0e20b46f49504655453e7838b73eebc0cf746158544fa937d302ee5d
      day3_consultation08.json: sha256:052e9db928bebb49c6fc409848d8ed22d15b4a38ff81760831d17cdf3a28a704
      day3_consultation09.json: sha256:fa396cf3bf462facb28572f353ddd68719b8b32687f6aa68e5bd80662d4993b2
      day3_consultation10.json: sha256:68bd2be46486ac8364a535bf2baf4375d140841644008132617d19157001b139
      day4_consultation01.json: sha256:f1e6e88cdeb8895216de2c39526316760a403320471b1a5ae3d79146c046e893
      day4_consultation02.json: sha256:69e2cdf9bca99f43a1274baffc7f2410f13a9d0cad6609f1efe71cc77a222d11
      day4_consultation03.json: sha256:8a2d1e796efb10f2874364ee04b1220b039b03a338e1b169438970d2daf8d966
      day4_consultation04.json: sha256:073ef81a95db1c5e5913ac99c676f25b727a6f0a76db30b5dfe8724fddf6c52b
      day4_consultation05.json: sha256:f33329b0af18af5a185a77d39367997a5e8299249a0eea45807aba57648f8b22
      day4_consultation06.json: sha256:68cf86f1822840cf64ed5d68a593de97a3119bb777572f581a4d6b1f38d48458
      day4_consultation07.json: sha256:b68b85336148014955dfe5238700db95ad1733af61b3a7712ad933e19995c16e
      day4_consultation08.json: sha256:75d466db81668ee63b52e71a2a61194e3d77042436ce2bd7a5bfe843b6e50036
      day4_consultation09.json: sha256:ffe71c0a4915d82b9c3ded36b61ef584068463d865dc05fbdb6451991c9fe318
      day4_consultation10.json: sha256:2ad13968d6ab5edcef74a4073a2a7b8e8bf5379b486c5c1e8fdd6e783c45f800
      day5_consultation01.json: sha256:036d800c74f702ff1379d2d3d54fd209e5c77d681aa60020a5cb756a3214fc64
      day5_consultation02.json: sha256:6451037e9d78568a16ddf0a65e90ffe90452cf4696778307ba051d2338d63fb8
      day5_consultation03.json: sha256:bfce371fa66f58aeb659835dbbb80f64c2cbd25c0d8a34edf8bb525c306e4f0f
      day5_consultation04.json: sha256:36a8a6a65c4bfcd0fd661dc04fc1648468c3514bd1ecc09963432a35d13317df
      day5_consultation05.json: sha256:16c42a8b4bc6f16c3f86319070c8a59aa52e73feb58c39531b5dfd00bb2afb50
      day5_consultation06.json: sha256:ef6c6e1dd735dbc0402192808d8f561b01696d7adddf2c35b04ee0a26f01e3bc
      day5_consultation07.json: sha256:29c268cd21641298765ada568f0ef7c54c8aa071ff9ce7f5801e277e9a804ba0
      day5_consultation08.json: sha256:b84cdb77d2dcd324da62f3974ad996a5e3502adb8aafedd4182ef65c58989dbd
      day5_consultation09.json: sha256:a4cb7d3fed8a28f331c754e9e436c4d6a1b1627a44d14785c37ed00f850935b6
      day5_consultation10.json: sha256:d682c20a60b016b1bf801a5dcc8d83eeb98ff633ef09f7688d0687b40ee5f0f3
      day5_consultation11.json: sha256:745e90d6046e84bd747afa3ece190823ea6bca720eeb94ec134cf5a06b9602a2
      day5_consultation12.json: sha256:4ce77cfd79eb83a960090358e21ba37df4da94090d3492f2d64475caaf6d9b5e
rxnorm:
  terms: RxNorm Current Prescribable Content, US National Library of Medicine. It needs no licence.
  files:
    https://download.nlm.nih.gov/rxnorm/:
      RxNorm_full_prescribe_current.zip: null  # The content changes with each release.
drugbank:
  terms: DrugBank open vocabulary of April 2024, Wishart et al. CC0.
  files:
    https://raw.githubusercontent.com/fastdatascience/drug_named_entity_recognition/beec117c8e61a21f074d68d12dc6a963fc9848bb/src/drug_named_entity_recognition/:
      drugbank%20vocabulary.csv: sha256:4d417c6eafa258d23e06bcd4c3f966cf782eb22b79402d2ad5a5c219ad719e79
unihan:
  terms: Unihan radicals of Unicode 15.0, Unicode Consortium. Unicode licence.
  files:
    https://raw.githubusercontent.com/CNMan/Unicode/48eea178ca927b6dc229c4b86e8bb5928b0ede3b/Unihan/:
      Unihan_RadicalStrokeCounts.txt: sha256:f48414de6b4552fd16b5c0f45389951905449a6e63d3f79e9a4f6bd5180870bc
    https://raw.githubusercontent.com/CNMan/Unicode/48eea178ca927b6dc229c4b86e8bb5928b0ede3b/UCD/:
      CJKRadicals.txt: sha256:eab71fa920ac3bba7678c3d0ebb40de9fa30fda24eebf85aa24745b5400a1427
