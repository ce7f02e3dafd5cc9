# Invented, and model-labelled.
- kind: changed
  half: b
  question: "What's my job title?"
  old:
    - {in: about-me.md, quote: "research associate"}
  new:
    - {in: daily/2026-09-25.md, quote: "research fellow"}
- kind: changed
  half: b
  question: "Who is my line manager?"
  old:
    - {in: about-me.md, quote: "Halvard"}
  new:
    - {in: daily/2026-09-04.md, quote: "Prof Nkemelu"}
- kind: changed
  half: b
  question: "Which room do I work in?"
  old:
    - {in: about-me.md, quote: "B214"}
    - {in: daily/2026-07-13.md, quote: "portacabin 3"}
  new:
    - {in: daily/2026-10-05.md, quote: "G07"}
- kind: changed
  half: b
  question: "When does my contract end?"
  old:
    - {in: about-me.md, quote: "31 mar 2027"}
  new:
    - {in: daily/2026-09-25.md, quote: "30 sep 2028"}
- kind: changed
  half: b
  question: "How do I get to work?"
  old:
    - {in: about-me.md, quote: "the 14 bus"}
  new:
    - {in: daily/2026-07-18.md, quote: "cycling in"}
    - {in: daily/2026-11-30.md, quote: "biked in"}
- kind: changed
  half: b
  question: "Which day do I work from home?"
  old:
    - {in: about-me.md, quote: "fridays"}
  new:
    - {in: daily/2026-09-14.md, quote: "wednesday"}
- kind: changed
  half: b
  question: "What phone do I have?"
  old:
    - {in: about-me.md, quote: "pixel 6a"}
  new:
    - {in: daily/2026-07-29.md, quote: "fairphone"}
- kind: changed
  half: b
  question: "What diet do I follow?"
  old:
    - {in: about-me.md, quote: "veggie, no meat or fish"}
  new:
    - {in: daily/2026-10-25.md, quote: "eating fish again"}
- kind: changed
  half: b
  question: "Who lives in the top room of our house?"
  old:
    - {in: house.md, quote: "Dov (attic)"}
  new:
    - {in: daily/2026-08-29.md, quote: "Yusra"}
- kind: changed
  half: b
  question: "How much is my rent?"
  old:
    - {in: house.md, quote: "£540"}
    - {in: daily/2026-07-02.md, quote: "540"}
  new:
    - {in: session-02, quote: "£575"}
- kind: changed
  half: b
  question: "Who provides our broadband?"
  old:
    - {in: house.md, quote: "Quillnet"}
    - {in: daily/2026-06-17.md, quote: "Quillnet"}
  new:
    - {in: daily/2026-09-10.md, quote: "Brightmoor"}
- kind: changed
  half: b
  question: "Who is our energy supplier?"
  old:
    - {in: house.md, quote: "Fenwatt"}
  new:
    - {in: daily/2026-10-13.md, quote: "Tidewell"}
- kind: changed
  half: b
  question: "What day is the rubbish collected?"
  old:
    - {in: house.md, quote: "tues"}
  new:
    - {in: daily/2026-07-15.md, quote: "thursdays"}
- kind: changed
  half: b
  question: "Which agency looks after our house?"
  old:
    - {in: house.md, quote: "Harker & Lowe"}
  new:
    - {in: daily/2026-09-16.md, quote: "Pinfold Lettings"}
- kind: changed
  half: b
  question: "Which neighbour holds our spare key?"
  old:
    - {in: house.md, quote: "Mrs Abara"}
  new:
    - {in: daily/2026-10-04.md, quote: "Colm at no 17"}
- kind: changed
  half: b
  question: "Which household chore is mine?"
  old:
    - {in: house.md, quote: "bathroom"}
    - {in: daily/2026-08-01.md, quote: "kitchen"}
  new:
    - {in: daily/2026-11-07.md, quote: "hoovering"}
- kind: changed
  half: b
  question: "How much do I put into the shared house fund?"
  old:
    - {in: house.md, quote: "£25 each"}
  new:
    - {in: session-02, quote: "£35 each"}
- kind: changed
  half: b
  question: "Who is my doctor?"
  old:
    - {in: health.md, quote: "Dr Senn"}
    - {in: daily/2026-06-23.md, quote: "Senn"}
  new:
    - {in: daily/2026-09-23.md, quote: "Dr Whitlow"}
- kind: changed
  half: b
  question: "What dose of thyroid medication am I on?"
  old:
    - {in: health.md, quote: "50mcg"}
    - {in: daily/2026-06-23.md, quote: "75"}
  new:
    - {in: daily/2026-09-30.md, quote: "100mcg"}
    - {in: daily/2026-11-30.md, quote: "levo 100"}
- kind: changed
  half: b
  question: "Where do I collect my prescriptions?"
  old:
    - {in: health.md, quote: "Market St chemist"}
  new:
    - {in: daily/2026-09-30.md, quote: "Wellspring pharmacy"}
- kind: changed
  half: b
  question: "Which dentist do I go to?"
  old:
    - {in: health.md, quote: "Bridgegate Dental"}
  new:
    - {in: daily/2026-11-07.md, quote: "Elm Row Dental"}
- kind: changed
  half: b
  question: "Which antihistamine do I take?"
  old:
    - {in: health.md, quote: "cetirizine"}
    - {in: daily/2026-06-25.md, quote: "cetirizine"}
  new:
    - {in: daily/2026-07-02.md, quote: "fexofenadine"}
- kind: changed
  half: b
  question: "Who is my physiotherapist?"
  old:
    - {in: health.md, quote: "Callum"}
  new:
    - {in: daily/2026-10-23.md, quote: "Ines"}
- kind: changed
  half: b
  question: "What type of contact lenses do I wear?"
  old:
    - {in: health.md, quote: "monthlies"}
  new:
    - {in: daily/2026-10-29.md, quote: "dailies"}
- kind: changed
  half: b
  question: "Which mobile network am I on?"
  old:
    - {in: money.md, quote: "Pipit"}
  new:
    - {in: daily/2026-07-04.md, quote: "Larkfone"}
- kind: changed
  half: b
  question: "Who do I bank with?"
  old:
    - {in: money.md, quote: "Wexcombe Bank"}
  new:
    - {in: daily/2026-08-19.md, quote: "Lowther Mutual"}
- kind: changed
  half: b
  question: "How much do I save each month?"
  old:
    - {in: money.md, quote: "150"}
  new:
    - {in: daily/2026-11-02.md, quote: "£250"}
- kind: changed
  half: b
  question: "Which music streaming service do I use?"
  old:
    - {in: money.md, quote: "Tunewell"}
  new:
    - {in: daily/2026-11-15.md, quote: "Chorale"}
- kind: changed
  half: b
  question: "Who insures my belongings?"
  old:
    - {in: money.md, quote: "Oakshield"}
  new:
    - {in: daily/2026-11-05.md, quote: "Harbourlight"}
- kind: changed
  half: b
  question: "Which charity do I give to regularly?"
  old:
    - {in: money.md, quote: "Bog Trust"}
  new:
    - {in: daily/2026-11-22.md, quote: "Aldwick foodbank"}
- kind: changed
  half: b
  question: "Where is my app hosted?"
  old:
    - {in: projects/augerlog.md, quote: "Dunlin vps"}
    - {in: daily/2026-09-18.md, quote: "Skerry Cloud"}
  new:
    - {in: daily/2026-11-17.md, quote: "Puffin Host"}
- kind: changed
  half: b
  question: "Which database does my app use?"
  old:
    - {in: projects/augerlog.md, quote: "sqlite"}
    - {in: session-01, quote: "sqlite"}
  new:
    - {in: daily/2026-08-08.md, quote: "postgres"}
- kind: changed
  half: b
  question: "What licence is my side project under?"
  old:
    - {in: projects/augerlog.md, quote: "MIT"}
  new:
    - {in: session-04, quote: "AGPL"}
- kind: changed
  half: b
  question: "What's my app's web address?"
  old:
    - {in: projects/augerlog.md, quote: "augerlog.example"}
  new:
    - {in: daily/2026-11-24.md, quote: "augerlog-app.example"}
- kind: changed
  half: b
  question: "Which CI system does my project use?"
  old:
    - {in: projects/augerlog.md, quote: "jenkins"}
  new:
    - {in: daily/2026-11-17.md, quote: "woodpecker"}
- kind: changed
  half: b
  question: "What is my app's frontend built with?"
  old:
    - {in: projects/augerlog.md, quote: "jquery"}
  new:
    - {in: daily/2026-10-31.md, quote: "svelte"}
- kind: changed
  half: b
  question: "How much do I charge for my app?"
  old:
    - {in: projects/augerlog.md, quote: "£6/mo"}
  new:
    - {in: session-04, quote: "£9/mo"}
- kind: changed
  half: b
  question: "What's the newest release of my app?"
  old:
    - {in: projects/augerlog.md, quote: "v0.7"}
    - {in: daily/2026-07-08.md, quote: "v0.8"}
  new:
    - {in: daily/2026-11-24.md, quote: "v1.0"}
- kind: changed
  half: b
  question: "Where does my brother live?"
  old:
    - {in: family.md, quote: "Dunmouth"}
  new:
    - {in: daily/2026-08-22.md, quote: "Kelderby"}
    - {in: session-05, quote: "Kelderby"}
- kind: changed
  half: b
  question: "What does my brother do for a living?"
  old:
    - {in: family.md, quote: "chef at the Anchorage"}
  new:
    - {in: daily/2026-10-11.md, quote: "teaching catering at the college"}
- kind: changed
  half: b
  question: "When do I usually phone my mother?"
  old:
    - {in: family.md, quote: "sundays"}
  new:
    - {in: daily/2026-09-06.md, quote: "monday eves"}
- kind: changed
  half: b
  question: "What car does my mother have?"
  old:
    - {in: family.md, quote: "red micra"}
  new:
    - {in: daily/2026-10-17.md, quote: "blue jazz"}
- kind: changed
  half: b
  question: "Where am I spending Christmas?"
  old:
    - {in: family.md, quote: "at mum's"}
  new:
    - {in: session-05, quote: "at Joss's"}
- kind: changed
  half: b
  question: "What's my niece's weekend activity?"
  old:
    - {in: family.md, quote: "ballet"}
  new:
    - {in: daily/2026-09-27.md, quote: "judo"}
    - {in: session-05, quote: "judo"}
- kind: changed
  half: b
  question: "When does my research group meet?"
  old:
    - {in: work/lab.md, quote: "mon 10am"}
  new:
    - {in: daily/2026-09-14.md, quote: "thurs 2pm"}
- kind: changed
  half: b
  question: "Who is our lab technician?"
  old:
    - {in: work/lab.md, quote: "Gwen"}
    - {in: daily/2026-06-19.md, quote: "Gwen"}
  new:
    - {in: daily/2026-08-05.md, quote: "Tibor"}
- kind: changed
  half: b
  question: "Where are my samples stored?"
  old:
    - {in: work/lab.md, quote: "freezer 2"}
  new:
    - {in: daily/2026-07-20.md, quote: "the basement -80"}
- kind: changed
  half: b
  question: "Which cost code do I use for purchases?"
  old:
    - {in: work/lab.md, quote: "SS-4410"}
  new:
    - {in: daily/2026-10-02.md, quote: "SS-5072"}
- kind: changed
  half: b
  question: "Which journal am I trying to publish my paper in?"
  old:
    - {in: work/paper-log.md, quote: "Soil Carbon Letters"}
    - {in: work/paper-log.md, quote: "Mire Science"}
  new:
    - {in: work/paper-log.md, quote: "Wetland Processes"}
- kind: changed
  half: b
  question: "What furnace temperature do I use for loss on ignition?"
  old:
    - {in: work/lab.md, quote: "550C"}
  new:
    - {in: daily/2026-10-21.md, quote: "450C"}
- kind: changed
  half: b
  question: "What do I drive for fieldwork?"
  old:
    - {in: work/lab.md, quote: "dept landy"}
    - {in: daily/2026-06-15.md, quote: "landy"}
  new:
    - {in: daily/2026-08-17.md, quote: "hired hilux"}
- kind: changed
  half: b
  question: "Where do I give my lectures?"
  old:
    - {in: work/teaching.md, quote: "Garrick LT"}
  new:
    - {in: daily/2026-09-21.md, quote: "Maxwell Hall"}
- kind: changed
  half: b
  question: "When are my office hours?"
  old:
    - {in: work/teaching.md, quote: "tue 2-3"}
  new:
    - {in: session-03, quote: "fri 11-12"}
    - {in: session-03, quote: "Friday 11-12"}
- kind: changed
  half: b
  question: "When must my students hand in their coursework?"
  old:
    - {in: work/teaching.md, quote: "13 nov"}
  new:
    - {in: session-03, quote: "27 nov"}
    - {in: session-03, quote: "27 November"}
- kind: changed
  half: b
  question: "What is my master's student researching?"
  old:
    - {in: work/teaching.md, quote: "earthworm counts"}
  new:
    - {in: daily/2026-07-10.md, quote: "root decomposition"}
- kind: changed
  half: b
  question: "Where do I go climbing?"
  old:
    - {in: week.md, quote: "Crux Barn"}
    - {in: daily/2026-07-06.md, quote: "Crux Barn"}
  new:
    - {in: daily/2026-08-10.md, quote: "Highball"}
- kind: changed
  half: b
  question: "Which voice part do I sing?"
  old:
    - {in: week.md, quote: "alto"}
  new:
    - {in: daily/2026-09-02.md, quote: "second soprano"}
- kind: changed
  half: b
  question: "Which language am I learning?"
  old:
    - {in: week.md, quote: "portuguese"}
  new:
    - {in: daily/2026-09-08.md, quote: "BSL level 1"}
- kind: changed
  half: b
  question: "Which pub do we do the quiz at?"
  old:
    - {in: week.md, quote: "the Drovers"}
  new:
    - {in: daily/2026-10-15.md, quote: "the Packhorse"}
    - {in: daily/2026-11-26.md, quote: "Packhorse"}
- kind: changed
  half: b
  question: "Who cuts my hair?"
  old:
    - {in: daily/2026-06-04.md, quote: "Lorna at Snips"}
  new:
    - {in: daily/2026-10-19.md, quote: "Kit at Fringe Dept"}
- kind: changed
  half: b
  question: "Which running shoes do I use?"
  old:
    - {in: running.md, quote: "Kestrel Glides"}
  new:
    - {in: daily/2026-09-27.md, quote: "Tarn Trail 2s"}
- kind: changed
  half: b
  question: "What's my fastest 5k?"
  old:
    - {in: running.md, quote: "27:40"}
    - {in: running.md, quote: "26:55"}
  new:
    - {in: running.md, quote: "26:12"}
- kind: changed
  half: b
  question: "Which reference manager do I use?"
  old:
    - {in: kit.md, quote: "mendeley"}
  new:
    - {in: daily/2026-07-27.md, quote: "zotero"}
- kind: changed
  half: b
  question: "What time do I wake up?"
  old:
    - {in: daily/2026-06-02.md, quote: "6.45"}
  new:
    - {in: daily/2026-10-05.md, quote: "6.15"}
- kind: changed
  half: b
  question: "Who delivers our vegetables?"
  old:
    - {in: daily/2026-06-04.md, quote: "Muddy Boots"}
  new:
    - {in: daily/2026-09-12.md, quote: "Hedgerow Co-op"}
- kind: changed
  half: b
  question: "What do I drink in the morning?"
  old:
    - {in: daily/2026-06-02.md, quote: "flat white"}
  new:
    - {in: daily/2026-10-07.md, quote: "rooibos"}
- kind: changed
  half: b
  question: "What book am I reading?"
  old:
    - {in: daily/2026-06-06.md, quote: "The Salt Ledger"}
    - {in: daily/2026-07-25.md, quote: "Nine Winters"}
  new:
    - {in: daily/2026-11-22.md, quote: "A Map of Small Rivers"}
- kind: changed
  half: b
  question: "Which laptop do I use?"
  old:
    - {in: kit.md, quote: "thinkpad t480"}
  new:
    - {in: daily/2026-11-03.md, quote: "framework 13"}
- kind: changed
  half: b
  question: "Where do I back up my files?"
  old:
    - {in: kit.md, quote: "usb drive in drawer"}
  new:
    - {in: daily/2026-11-13.md, quote: "Coldharbour cloud"}
- kind: changed
  half: b
  question: "What do we feed the cat?"
  old:
    - {in: turnip.md, quote: "Purrow chicken"}
  new:
    - {in: daily/2026-08-26.md, quote: "Renalis dry"}
- kind: unchanged
  half: b
  question: "What's my blood type?"
  answer:
    - {in: health.md, quote: "O neg"}
- kind: unchanged
  half: b
  question: "What am I allergic to?"
  answer:
    - {in: health.md, quote: "penicillin"}
- kind: unchanged
  half: b
  question: "When is my birthday?"
  answer:
    - {in: about-me.md, quote: "9 feb"}
- kind: unchanged
  half: b
  question: "What's my shoe size?"
  answer:
    - {in: about-me.md, quote: "size 6"}
- kind: unchanged
  half: b
  question: "Which trade union do I belong to?"
  answer:
    - {in: about-me.md, quote: "ARSU"}
- kind: unchanged
  half: b
  question: "Where did I do my doctorate?"
  answer:
    - {in: about-me.md, quote: "Carrowmere"}
- kind: unchanged
  half: b
  question: "What's my home address?"
  answer:
    - {in: house.md, quote: "15 Tenter Row"}
- kind: unchanged
  half: b
  question: "Who is my landlord?"
  answer:
    - {in: house.md, quote: "Mr Castellan"}
    - {in: daily/2026-09-16.md, quote: "Castellan"}
- kind: unchanged
  half: b
  question: "How big was my tenancy deposit?"
  answer:
    - {in: house.md, quote: "£620"}
- kind: unchanged
  half: b
  question: "What day of the month do I pay rent?"
  answer:
    - {in: house.md, quote: "on the 3rd"}
- kind: unchanged
  half: b
  question: "Where do I turn off the water to the house?"
  answer:
    - {in: house.md, quote: "behind washing machine"}
- kind: unchanged
  half: b
  question: "Which vet is our cat registered with?"
  answer:
    - {in: turnip.md, quote: "Greenbank"}
- kind: unchanged
  half: b
  question: "What temperature do we keep the house at?"
  answer:
    - {in: house.md, quote: "18.5"}
- kind: unchanged
  half: b
  question: "Where do I get my eyes tested?"
  answer:
    - {in: health.md, quote: "Sayle & Finch"}
- kind: unchanged
  half: b
  question: "How much vitamin D do I take?"
  answer:
    - {in: health.md, quote: "1000iu"}
- kind: unchanged
  half: b
  question: "Who should be called if something happens to me?"
  answer:
    - {in: about-me.md, quote: "Joss"}
- kind: unchanged
  half: b
  question: "When is my payday?"
  answer:
    - {in: money.md, quote: "26th"}
- kind: unchanged
  half: b
  question: "Which credit card do I have?"
  answer:
    - {in: money.md, quote: "Marlin visa"}
- kind: unchanged
  half: b
  question: "How much do I contribute to my pension?"
  answer:
    - {in: money.md, quote: "6.1%"}
- kind: unchanged
  half: b
  question: "What language is my app's server written in?"
  answer:
    - {in: projects/augerlog.md, quote: "python"}
    - {in: session-01, quote: "python"}
- kind: unchanged
  half: b
  question: "What's my side project called?"
  answer:
    - {in: projects/augerlog.md, quote: "augerlog"}
    - {in: session-01, quote: "augerlog"}
- kind: unchanged
  half: b
  question: "Where is my project's source code kept?"
  answer:
    - {in: projects/augerlog.md, quote: "Forgeyard"}
- kind: unchanged
  half: b
  question: "Who supplies the maps in my app?"
  answer:
    - {in: projects/augerlog.md, quote: "Cartolark"}
- kind: unchanged
  half: b
  question: "Who is the designer on my app?"
  answer:
    - {in: projects/augerlog.md, quote: "Ravi"}
- kind: unchanged
  half: b
  question: "Where does my mother live?"
  answer:
    - {in: family.md, quote: "Nether Sallow"}
- kind: unchanged
  half: b
  question: "Who is my brother's other half?"
  answer:
    - {in: family.md, quote: "Elke"}
    - {in: daily/2026-08-22.md, quote: "Elke"}
- kind: unchanged
  half: b
  question: "What's my brother's dog called?"
  answer:
    - {in: family.md, quote: "Biscuit"}
- kind: unchanged
  half: b
  question: "When is my father's birthday?"
  answer:
    - {in: family.md, quote: "21 oct"}
- kind: unchanged
  half: b
  question: "Where do I do my fieldwork?"
  answer:
    - {in: work/lab.md, quote: "Blackrigg Moss"}
    - {in: daily/2026-06-15.md, quote: "Blackrigg"}
- kind: unchanged
  half: b
  question: "How deep do I take my soil cores?"
  answer:
    - {in: work/lab.md, quote: "50cm"}
- kind: unchanged
  half: b
  question: "Which lab does my isotope analysis?"
  answer:
    - {in: work/lab.md, quote: "Isomere"}
- kind: unchanged
  half: b
  question: "Who funds my research?"
  answer:
    - {in: work/lab.md, quote: "Tolland Foundation"}
- kind: unchanged
  half: b
  question: "What do I use for statistical analysis?"
  answer:
    - {in: work/lab.md, quote: "in R"}
- kind: unchanged
  half: b
  question: "Which module do I teach?"
  answer:
    - {in: work/teaching.md, quote: "ENV204 Soils"}
    - {in: session-03, quote: "ENV204"}
- kind: unchanged
  half: b
  question: "How much is the exam worth on my module?"
  answer:
    - {in: work/teaching.md, quote: "60%"}
- kind: unchanged
  half: b
  question: "Who is the external examiner for my module?"
  answer:
    - {in: work/teaching.md, quote: "Prof Lindqvist"}
- kind: unchanged
  half: b
  question: "Which evening is choir practice?"
  answer:
    - {in: week.md, quote: "weds 7.30"}
- kind: unchanged
  half: b
  question: "Who leads my choir?"
  answer:
    - {in: week.md, quote: "Benedek"}
    - {in: daily/2026-10-07.md, quote: "Benedek"}
- kind: unchanged
  half: b
  question: "Where do I go swimming?"
  answer:
    - {in: week.md, quote: "Albion baths"}
- kind: unchanged
  half: b
  question: "Who is my climbing partner?"
  answer:
    - {in: week.md, quote: "Saskia"}
    - {in: daily/2026-10-19.md, quote: "Saskia"}
- kind: unchanged
  half: b
  question: "Which supermarket do I use?"
  answer:
    - {in: week.md, quote: "Fairway"}
- kind: unchanged
  half: b
  question: "Which shop do I normally take my bike to?"
  answer:
    - {in: kit.md, quote: "Spoke & Ladle"}
- kind: unchanged
  half: b
  question: "Which allotment plot is mine?"
  answer:
    - {in: allotment.md, quote: "plot 22"}
- kind: unchanged
  half: b
  question: "What does my allotment cost?"
  answer:
    - {in: allotment.md, quote: "£48 a yr"}
- kind: unchanged
  half: b
  question: "Which railcard do I hold?"
  answer:
    - {in: kit.md, quote: "Northlink Saver"}
- kind: unchanged
  half: b
  question: "Which conference did I pick for this year?"
  answer:
    - {in: daily/2026-06-11.md, quote: "PeatCon"}
    - {in: daily/2026-11-09.md, quote: "PeatCon"}
- kind: unchanged
  half: b
  question: "What's my regular takeaway?"
  answer:
    - {in: daily/2026-06-06.md, quote: "Golden Lotus"}
- kind: unchanged
  half: b
  question: "What size lab gloves do I wear?"
  answer:
    - {in: work/lab.md, quote: "medium"}
- kind: unchanged
  half: b
  question: "Which code editor do I use?"
  answer:
    - {in: kit.md, quote: "neovim"}
- kind: unchanged
  half: b
  question: "Who is my mentor?"
  answer:
    - {in: daily/2026-06-09.md, quote: "Ottoline"}
- kind: past
  half: b
  question: "Which office was I in during June?"
  answer:
    - {in: about-me.md, quote: "B214"}
- kind: past
  half: b
  question: "Who had the top room before Yusra?"
  answer:
    - {in: house.md, quote: "Dov (attic)"}
- kind: past
  half: b
  question: "What was my rent before the new tenancy?"
  answer:
    - {in: house.md, quote: "£540"}
- kind: past
  half: b
  question: "What thyroid dose was I on at the start of June?"
  answer:
    - {in: health.md, quote: "50mcg"}
- kind: past
  half: b
  question: "Where was my app hosted over the summer?"
  answer:
    - {in: projects/augerlog.md, quote: "Dunlin vps"}
- kind: past
  half: b
  question: "Where was I climbing in July?"
  answer:
    - {in: week.md, quote: "Crux Barn"}
    - {in: daily/2026-07-06.md, quote: "Crux Barn"}
    - {in: daily/2026-08-10.md, quote: "Crux"}
- kind: past
  half: b
  question: "Which journal did I first send my paper to?"
  answer:
    - {in: work/paper-log.md, quote: "Soil Carbon Letters"}
- kind: past
  half: b
  question: "Who did we get our vegetables from in the summer?"
  answer:
    - {in: daily/2026-06-04.md, quote: "Muddy Boots"}
    - {in: daily/2026-09-12.md, quote: "Muddy Boots"}
- kind: past
  half: b
  question: "Where was my desk in September?"
  answer:
    - {in: daily/2026-07-13.md, quote: "portacabin 3"}
- kind: past
  half: b
  question: "What did my mother drive before her present car?"
  answer:
    - {in: family.md, quote: "red micra"}
    - {in: daily/2026-10-17.md, quote: "micra"}
