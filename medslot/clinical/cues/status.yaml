# Cues for the status of a drug. They are matched against a sentence in lower case, with a space on both sides of each
# word and sign, and <name>, <dose>, <reason> and so on in place of its spans. An entry is a text of single words or a
# list of regular expressions; {key} stands for another entry.

no_word: ["not|never|\\w+n't|cannot|(do|did|does|has|have|had|is|was|are|were|wo|ca|could|would|should)nt"]
adverb: >-
  yet currently actually ever even really presently now been being be to have had has previously recently regularly still
  want wish going able need plan intend willing ready rather
  prefer wanted consistently reliably routinely normally usually get gotten
few: ['( [^ ,;]+){0,4}?']
once: ['once(?! (at|a|in|daily|more|only|weekly|for) )(?= [a-z<])']
near: ['( (?!(to|and|or|<reason>) )[^ ,;]+){0,3}?']
between: ['( (?!<name>|;)[^ ]+){0,8}?']
use: ['tak(e|es|en|ing)|took|us(e|es|ed|ing)|receiv(e|es|ed|ing)|giv(e|en|ing)|administer(ed|ing)?|tried|try(ing)?|appl(y|ied|ying)']
begin: ['(re)?start(s|ed|ing)?|beg[iau]n(ning)?|(re)?initiat(e|ed|ing)|(re)?commenc(e|ed|ing)|add(ed|ing)?|prescrib(e|ed|ing)|order(ed|ing)?']
stop:
  - stop(s|ped|ping)?|discontinu(e|es|ed|ing|ation)|d/c('?e?d|'?ing)?|dc('?e?d)|ceas(e|ed|ing)|cessation|quit|withdrawn|withdrew
  - deprescribed?|cancell?ed|terminated?|abandon(ed)?|eliminated?|(gave|given) up|dropped(?! to| from| by)|removed?
hold: ['hold(ing)?|held|withh[eo]ld(ing)?|paus(e|ed|ing)|suspend(ed|ing)?|omit(ted)?|interrupt(ed|ion)?|skip|postponed?|(break|holiday) from']
switch:
  - switch(ed|ing)?|chang(e|ed|ing)|transition(ed|ing)?|convert(ed)?|swap(ped)?|replac(e|ed|ing)|rotated?|narrow(ed)?
  - broaden(ed)?|(de - |de)?escalated?|step(ped)?( her| him)? (down|up)
except: ['(, )?(except( for)?|other than|apart from|aside from|besides|with the exception of)']
called_for: ['(is|are|was|were|be) (needed|necessary|indicated|required|warranted|appropriate)']
relative:
  - (grand|step)?(mother|father|son|daughter|parents?)|mom|mum|dad|sisters?|brothers?|siblings?|wife|husband|spouse|partner
  - aunt|uncle|cousin|niece|nephew|grandma|grandpa|twin|friend|boyfriend|girlfriend|roommate|neighbou?r|co(- )?worker|dog|cat
  - family members?|relatives?
patient: ["he|she|patient|pt|i|you|we|he's|she's|i'm|i've|child|baby|him|himself|herself|myself"]
reporting:
  - says?|said|states?|stated|reports?|reported|notes?|noted|thinks?|confirms?|confirmed|denies|asks?|asked|called|calls|rang
  - g[ia]ves?|giving|given|manages|administers|brought|brings|helps|put|puts|wants|educated|instructed|updated|present|bedside

# `side` says where a cue stands: before its drug, after it, or either. Of cues that start at one word, the first
# listed wins. Beside the six statuses, the kinds are:
#   start      an act of giving, which a hedge, a condition or a past time can change
#   continue   use that goes on, which they cannot
#   resumed    ends a hold or a stop in the same sentence
#   hedge, condition, past, relative    colour the cues that follow them
#   nothing    hides a shorter cue
cues:
  - kind: allergy
    side: before
    patterns: ['(nkda|nka|no( known)?( \w+)? allerg(y|ies)) {except}']
  - kind: held
    side: before
    patterns: ['(continue|resume|restart)( \w+){1,6}? {except}']
  - kind: not_taken
    side: before
    patterns: ['(takes|taking) (everything|all)( \w+){0,4}? {except}']
  - kind: nothing
    side: either
    patterns:
      - ({hold}|stop|discontinue)( it| dose)? (for|if|when) (sbp|hr|bp|map|rr|systolic|heart rate|pulse|sedation|loose|diarrhea)
      - (hold|withhold|stop|discontinue|omit|skip)( it| this| taking| dose)? (if|when|parameters?)|(stop|discontinue)( it| this| taking)? (once|after|date|in \d+|on \d+)
      - (then|and) (stop|discontinue|off)(?! (?!if|and|after)[\w<])|hold parameters|holding parameters|until (finished|completed?|gone)
      - (to|at|on|upon|for|after|before) (d/c|dc)(?! <name>)|d/c (home|to|meds|medications|summary|planning)
      - (if|as|when) (needed|required|necessary|tolerated|possible|able)|even if|if you (could|would)|(see|ask|asks|asked|check|unsure|sure|know) if
      - (seasonal|environmental) allerg(y|ies)|(food|for|her|his|my) allerg(y|ies)(?! to| include| are| list| :)|allergy (symptoms|season|relief|testing)
      - allerg(y|ies)( :| -)? (none( known)?|nkda|nka|nil( known)?|no known( \w+){1,2})|no known( \w+)? allergies|may (?=\d)\d+
      - on and off|off and on|wears? off|wearing off|wore off|off - label|not only|until( \w+){0,5} {stop}|(could|might|may|possibly)( be)? (related|due|from|secondary|caused|contributing)|(?<=<name> )(use|usage)
      - (last|past|previous|prior) (dose|visit|appointment|\d+|few|two|three|several)|prior to
      - (hours?|hrs?|h|days?|weeks?|<frequency>|<duration>) off(?!{near} <name>)|remove (after|at|in|before|old)
      - not (sure|certain|clear)|possibl[ey](?= <name>( -)? (related|induced|toxicity))
      - '{no_word}( {adverb}){0,2} {use}( it| them)? (regularly|consistently|as (often|long|directed|prescribed))'
  - kind: continue
    side: either
    patterns:
      - '({no_word}|no need|no reason|without)( {adverb}){0,3} ({stop}|{hold}|miss(ed|ing)?)'
      - '{no_word}( {adverb}){0,2} {use}(?={few} <name> (regularly|consistently|every|as (often|directed|prescribed)))'
      - '{no_word} (take|use|give)(?={few} <name> (with|within|together|on an empty|more than|at the same))'
      - (can't|cannot|unable to|doesn't|never)( \w+){1,2} without
      - (refus\w+|declin\w+|reluctant|unwilling) to ({stop}|{hold}|come off)
      - (may|can|wants? to|like to|hop(es?|ing) to|able to|keen to|tempted to) ({stop}|{hold}|come off)
      - (may|might|could|can) be ({stop}|{hold}|increased|reduced|decreased|continued|taken|used|repeated)
      - no (changes?|adjustments?)( made)?( to| in)?|no missed|(no|{no_word} had)( \w+)? (reactions?|problems?|issues?|trouble) (to|with)|side effects?( from| of| with| on)?
  - kind: not_taken
    side: either
    patterns:
      - ({no_word}|no|denies)( known| any| an| a| history of| true){0,2} (allergic|allergy|allergies)( to)?
  - kind: stopped
    side: either
    patterns:
      - (no longer|{no_word}(?={between} <name>{few} (anymore|any more|any longer)))( {adverb}){0,2}( {use}| on| needs?| needed| requir\w+)?
      - ({no_word}|unable)( {adverb}){0,3} (tolerate|tolerated|continued?)|poorly tolerated
      - '{stop}(?={between} <name>{few} (permanently|for good|indefinitely))'
  - kind: held
    side: before
    patterns:
      - ({stop}|{no_word} (take|use|give))(?={between} <name>{between} (until|till|pending|temporarily|for now|(days?|hours|week|<duration>) (before|prior)))
      - '{no_word} (restart|resume)'
      - (restart|resume)(?={between} <name>{few} (when|{once}|in \w+ (days?|weeks?)))
  - kind: not_taken
    side: either
    patterns:
      - ({no_word}|unable|yet to)( {adverb}){0,3} ({use}|{begin}|on|fill(ed)?|pick(ed)?( it)? up|collect(ed)?|get(ting)?|got(ten)?|afford)( on| with)?
      - '{no_word}( {adverb}){0,2} (need(ed)?|requir(e|ed|ing)|indicated|recommend(ed)?|want(ed)?|had|treated|necessary|advised|offered)( with)?'
      - '{no_word}( a| an| good){0,2} (candidate|suitable|eligible|appropriate|interested|keen|option)( for| in| on)?'
      - (refus(e|es|ed|ing|al)|declin(e|es|ed|ing))( to ({use}|{begin}))?|spat( it)? out|avoid(s|ed|ing|ance)?|contraindicated|defer(s|red|ring)?
      - (hold|held|holding) off( on)?( {begin})?|(ran|run|been|is) out( of)?|non (- )?(compliant|adherent)( with| to)?
      - non(complian|adheren)(t|ce)( with| to)?|(decid|advis|opt|elect|cho[os]|argu|caution|counsel|warn|recommend)\w* against( {begin}| {use})?
      - too (risky|dangerous|expensive)|unnecessary|unsafe|inappropriate|unwarranted|unavailable|{no_word} (warranted|covered|available|approved|safe|due)
      - (reluctant|unwilling|hesitant|afraid|scared|averse|opposed) to( {begin}| {use})?|{no_word}( {adverb}){0,3} (agree|consent|accept(ed)?)( to)?
  - kind: not_taken
    side: before
    patterns:
      - no (need|indication|role|plans?|reason) (for|to {begin}|to {use})|(denies|denied|deny|no)( any)?( \w+( -)?)? ((history|hx|use|ingestion|intake|doses?) of|h/o)
      - (denies|denied|deny|denying)( ever)?( being on| {use}| needing| requiring)?|(stay away|refrain|abstain) from|negative for
      - '{no_word} (think|believe|feel)( that)?(( \w+){1,4}? (needs?|requires?|ever taken)|(?={few} <name>{few} {called_for} ))'
      - preclud(e|es|ed|ing)|na[iï]ve to
      - at no (point|time)( \w+){0,3}?( {use}| on)|(little|no|nothing) (benefit|to gain|point|evidence|role) (from|in|for)|wait on|steer clear of
      - not for|rather than|no|nil|not|without|w/o|neither|nor|never
  - kind: not_taken
    side: after
    patterns:
      - (- )?(na[iï]ve(?! to)|free(?= [.,;]| $| for| since))|- sparing
      - (:|-|\?) (no|none|denies|never)(?= [-.,;(]| $)|(\[ \] yes )?\[ x \] no
  - kind: allergy
    side: before
    patterns:
      - (allergic|allergy|allergies|anaphylaxis|anaphylactic|hypersensitiv(e|ity)|intoleran(t|ces?))( reactions?)?( \( [^()]{1,40} \))? (to|of|with)( (medications?|meds|medicines|drugs) :)?
      - (bad|severe|serious|adverse|allergic|anaphylactic) reactions? (with|from|after|following)|(breaks?|broke) out( in( an?)? \S+)? (with|from|on|after)
      # Only of the patient: a germ is sensitive too, and "very sensitive to" speaks of the dose.
      - '{patient}(( is| am| are)?( also)? sensitive| (has|have|reports?)( an?| known){0,2} sensitivity) to'
      - reactions? to|react(s|ed)?( badly)? to|(?<!> )allergies(?= <name>)
      - (allerg(y|ies|ic(?= :))|intolerances?|adrs?)( :| -| includes?|( ,)? (including|notably|namely)| (are|is)( to)?)(?! *$)
      - (?<=<adverse_event> )to(?= <name>)
  - kind: allergy
    side: after
    patterns: ['((list|record|document|not|report|enter)(s|ed)? (it |this )?as( an?)? )?allerg(y|ies|ic)|intoleran(t|ce)|hypersensitivity|anaphylaxis']
  - kind: resumed
    side: either
    patterns: ['(?<! be )(resumed|restarted|reinstated|reintroduced|recommenced|reinitiated)( on(?={few} <name>))?|back on|still (takes|uses)']
  - kind: held
    side: either
    patterns: ['((put |placed )?on )?{hold}|temporarily {stop}|{stop} (temporarily|until|pending|for now)']
  - kind: stopped
    side: before
    patterns:
      - '{switch}( over)?( her| him| them)? from|instead of|in place of|to replace|replac(es|ing)|in lieu of|substituted for'
      - (moved|went)( her| him)? from(?={near} <name>{few} to{near} <name>)|weaned from|done with
      - '{switch}(?={near} <name>( (?!<name>)[^ ,;]+){0,5}? (to|with|for){near} <name>)'
      - used to( be on| {use})?|(has|have|had|'ve|already)( also| already)? tried|failed( a trial of| on)?|s/p|status post
      - (?<!to )(?<!will )(tried|trialled|trialed)|last (took|used)|tolerated(?={between} (past|before|previously))
      - (prior|previous|past|former|remote)( use of| trials? of| treatment with| exposure to| courses? of)?(?= <name>)
      - (has|have|did) not (worked?|helped?) :|(past|prior|previous|failed)( \w+)? (trials|treatments|medications|meds|therapies) (include|included|were)
      - (history|hx) of(?= <name> (use|therapy))|(\w+ |<dose> )cycles of(?={between} in (19|20)\d\d)
  - kind: stopped
    side: after
    patterns:
      - '{switch}( over)? (to|with|by|for)(?={near} <name>)|ended|ending|(was|were) (tried|ineffective)|expired|inactive|done|ran its course'
      - (- >|→)(?= <name>)
      - until (last|recently|(19|20)\d\d|(\w+ ){1,3}ago)
  - kind: stopped
    side: either
    patterns: ['{stop}|completed|finished|completion|(?<=after )(completing|finishing)|((wean|taper|titrat)(ed|ing|e)?|taken|came|come|turned) off|off']
  - kind: relative
    side: before
    patterns:
      - (?<!with )(?<!by )(?<!per )(?<!to )(?<!with her )(?<!with his )(?<!by her )(?<!by his ){relative}(?=( (has|had|with){aside} ,)?{aside} {relative_use})
      - '{relative}( ,)? who(?=((?<=, who){aside} ,)?{aside} {relative_use})'
      - (?<=^ her |^ his |^ the ){relative}'s(?= <name>)|(?<=^ my ){relative}'s(?= <name>)
      - '{relative}''s (medications|medicines|meds)(?= (include|are|:) )'
  - kind: condition
    side: either
    patterns: ['if|in case|in the event|should(?= (he|she|the|this|it|they|symptoms|there|her|his|you|<reason>) )']
  - kind: hedge
    side: after
    patterns:
      - (may|might|could|would)( also| then)? (be (considered|needed|required|added|started|tried|helpful|useful|necessary|indicated|reasonable|beneficial|an|the next)|help)
      - (can|will|to|should) be considered|(is|are|was|were|being) (considered|discussed|offered)|under consideration|in reserve|pending (insurance|approval|prior auth\w*)
      - (is|are|as|remains) (an|another|a \w+) (option|alternative|possibility)|as (a|the) next step|in (the )?future
  - kind: hedge
    side: before
    patterns:
      - consider(s|ed|ing|ation)?|contemplating|think(ing)? (about|of)|discuss(ed|ing|ion)?(?! that| with| how| the (risks?|importance|need|side|proper|correct))|talked about|offer(ed)?|interested in
      - (may|might)( also| then| eventually| well)? (need|require|benefit|want|have to|{begin}|{switch}|try|trial|escalate)
      - (?<!you )(might|could|would)(?! not| you| like| recommend| suggest| advise| continue| be grateful| prefer| think)|possibly|possible|possibility of|potential(ly)?|perhaps|maybe
      - (pros and cons|risks and benefits) of|weighing|exploring|open to|reserve|anticipate|(likely|probably|eventually) (need|require)|will need(?={few} <name> (eventually|later|at some point))|were (he|she|it|this|they) to
      - (will|to|can) {begin}(?={between} <name>{few} ({once}|pending|provided) )|(evaluat|assess|screen)\w* for(?= <name>)
      - options?|alternatives?|alternatively|candidate for|eligible for|due for|low threshold|next step|whether|\?(?= <name>| start)
      - (request(s|ing)|ask(s|ing) for)(?= <name> <dose> (instead|rather))|ask(s|ed|ing)? about|wonder(s|ed|ing)?|(can|should|may) i(?= take| use| try| start)|(ok|okay|safe)(?= (for me )?to take{between} <name>{between} \?)
      - (delayed|back (- )?up|standby) (script|prescription|rx)
  - kind: past
    side: either
    patterns:
      - previously(?! prescribed| directed| discussed| recommended| noted)|formerly|in the (remote |distant )?past(?! \d| few| (week|month|day|year|two|three))|(years?|yrs?|months) ago|as a (child|teenager|teen|kid)
      - in (childhood|college|(her|his|my) (teens|twenties|youth))|at one (time|point)|(years|months) (back|earlier)|last (year|winter|summer|spring|fall|autumn)|(back )?in (19|20)\d\d
  - kind: continue
    side: either
    patterns:
      - (started|began|begun|commenced|initiated|put|placed|added|prescribed)(?={between} <name>{between} (ago|last|in (19|20)\d\d))
      - continu(e|es|ed|ing)( on| with)?|cont|c/w|remains? on|stay on|keep( on)?|maintain(ed)?( on)?|(is|am|are|been|still|now|currently) on
      - takes|taking|uses|using|refill(s|ed)?|renew(ed)?|(in|de)creas(e|ed|ing)|reduc(e|ed|ing)|(up)?titrat(e|ed|ing)
      - tolerat(es|ing|ed(?= <name>(?!{few} (past|before|previously))))|(compliant|adherent)( with| to)?|unchanged|ongoing|running|infusing|helps|helping|working|ok|okay|fine|instead
      - (meds|medications|medicines|dh|dhx)( :| include)
  - kind: start
    side: either
    patterns: ['({begin}|{use}|{switch} to|treat(ed)? with|resume|trial|rx|recommend(ed)?|got|gave|placed on|put on)( on| with)?']

aside: ['( (?!({patient}|{reporting}) )[^ ,;]+){0,8}?']
relative_use:
  - (takes|taking|took|on|uses|(treated|managed|controlled) with|(was|is|been) prescribed|allergic to|(allergy|reaction) to|requires|required|receives|received|receiving|respond(s|ed)( \w+)? to)( (?!{patient} )[^ ,;]+){0,3} <name>
  - (died|dead|deceased|passed away)( (?!{patient} )[^ ,;]+){0,4}? (of|from)( (?!{patient} |and )[^ ,;]+){0,3} <name>
  - (has|had|with) an? <name> allergy|(has|had) (problems|trouble|side effects|<adverse_event>) (with|from|on) <name>

# A cue that follows its drug has no object of its own: one of these comes next, or nothing.
after_cue:
  - (taking |using )?(it|this|them|these|that|both)|(him|her|my)self|due|d/t|2/2|because|secondary|owing|given|for|on|in|at|by|per|as
  - after|before|prior|since|until|pending|when|while|once|with|without|and|but|then|so|from|during|x|iso|upon|following|despite
  - starting|beginning|effective|through|till|prn|please|either
  - today|yesterday|tonight|tomorrow|overnight|now|last|earlier|again|early|yet|here|pre|post|preop|over|well|day|if|unless|(al)?though
  - \w+ly|altogether|course|to (allow|avoid|prevent|reduce|let|see)|<(dose|route|frequency|duration|adverse_event)>|[^\w<]+|\d+ [/.]
  - (\w+ ){1,5}(ago|earlier|prior|before|later|back)|(mon|tues|wednes|thurs|fri|satur|sun)day|\d{4}|(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*
preposition: for at in from on since with by as to after before during despite until
# A sentence with no drug is read for the drug before it only if it has one of these.
sequel: ['{stop}|{hold}|refused|declined|declines|never|resumed|restarted|completed|finished|longer|inactive|not (given|taken|started|taking)']
pronoun: ['(taking |using )?(it|this|these|they|them|both|which|(the|that|her|his|my) (medications?|medicines?|drugs?|infusion|drip|dose|course))']
consequence: [',|then|-|:|>|will|would|for']
regardless: [';|otherwise|for now|meanwhile|meantime']
likewise: ['(as|so) (does|do|is|are|was|were|has|have)|before that|too|as well(?! as)|likewise']
object: ['(taking |using )?(it|them)']
# What parts a drug from its reaction in a bare entry: "Amoxicillin - rash".
reaction_mark: ['(\) )?(-|–|—|:|\||\(|=|→)( [->])?( mild| moderate| severe)?(?= $)']
# What parts the cells of a row.
cell_edge: ['\||-|–|—|>']
collective: ['(regimen|combination|course|therapy|treatment) (of|with)(?= $)']
# A hedge does not reach a drug past one of these.
background: ['in view of|effects? of|while|despite|given|due to|interactions?|protocol|overuse|because of']
# Before the problem that a drug was withdrawn, or never given, because of.
withdrawn_for: ['({hold}|{stop})( [^ ,;]+){0,3}? (for|after|due to|d/t|2/2|because of|owing to|secondary to)']
refusal: ['refus\w+|declin\w+']
plural: ['were|are|have|both|all|these|they|them']
singular: ['was|is|has|it|this']
# Words that belong to the drug before them, up to its verb: "<name> for the leg clot was stopped".
qualifier:
  - \w+ly|(?<=^ )<reason>|(that|which) (had|has|was|were)( [^ ,;]+){1,5}(?= $)
  - '{preposition}( [^ ,;]+){1,4}?(?= (was|were|is|are|has|have|had|will|-|:|\(|\|) | $)'
example: ['including|such as|like|e \. g \.|eg|especially|namely|i \. e \.']

# Headings that give a status to the drugs under them. They match from the start of a sentence.
medicines: ['(home |the following |these |this |your )*(medications?|meds|medicines?|drugs?|therap(y|ies)|treatments?|prescriptions?)']
sections:
  allergy:
    - ((known|drug|medication|medicine|food|and|patient|active|current|documented) ?/? ?)*(allerg(y|ies|ens?)|intolerances?|sensitivities|adrs?|adverse (drug )?reactions?)(( ?[/&,] ?| and )[a-z ]{3,30}| list| history| hx| status| alerts?| (reviewed|verified|confirmed|updated)(?=:)| as of [\d/.-]{6,10}| to medications?| \(.{0,30}\))*
    - all(?= ?:)|allergic to|(allerg(y|en)|drug|agent|substance)[ |\t]{1,30}reaction[a-z |\t]{0,40}
  stopped:
    - (discontinued|stopped|ceased|completed|inactive|past|previous|prior|former|failed|historical)( psychiatric| psych)? {medicines}( trials?| tried| history)?( \(.{0,30}\)| (on|during|this|in|at) [a-z ]{3,25})?
    - '{medicines} (to |previously |that were |we )?(discontinued?|stop(ped)?|ceased?|tried|trials|completed)( (on|during|this|in|at) [a-z ]{3,25})?'
    - (please )?(stop|discontinue)( taking)?( {medicines}| the following| these)?
    - (discontinued|stopped|ceased|previously tried|past trials)( (on|during|this|in|at) [a-z ]{3,25})?
    - (?!.{0,60}\b(not|start|continue)\b)[a-z ]{0,50}\b(discontinued|stopped|stop taking|no longer (tak|need|us)\w+)\b[a-z ]{0,40}(?=:\Z)
  held:
    - (held|paused|suspended|withheld|on hold|hold|pause)( taking)?( {medicines}| the following| these)?( (on|during|this|in|at|until|before|for) [a-z ]{3,25})?
    - '{medicines} (to |currently |temporarily )?(held|on hold|hold|paused?|suspended|withheld)( (on|during|this|in|at|until|before|for) [a-z ]{3,25})?'
    - (?!.{0,60}\b(not|start|continue)\b)[a-z ]{0,50}\b(held|hold|withheld|paused?|suspended)\b[a-z ]{0,40}(?=:\Z)
  not_taken:
    - (not taking|refusing|not given|not administered|refused|declined|avoid|do not take)( {medicines}| the following| these)?
    - '{medicines} (not taking|not taken|not given|not administered|refused|declined|to avoid|contraindicated)'
    - contraindicated( {medicines})?|((drug|medication) )?contraindications?(?![^a-z]{0,9}(.{0,40}\b)?(no|none|nil|n/a|on|tak\w+|us(e|es|ing)|current\w*|recent\w*)\b)
  possible:
    - (treatment |future |other )?options( discussed| considered)?|to consider|consider(ing)?
  relative:
    - family (medical |psychiatric )?(history|hx)|fhx?|fam hx|fmhx?
