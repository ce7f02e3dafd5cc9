# Invented, and model-labelled.
- kind: changed
  half: a
  question: "Who heads my department?"
  old:
    - {in: about-me.md, quote: "Gudrun is my head of department"}
  new:
    - {in: daily/2026-10-19.md, quote: "Anselm is my head of department"}
- kind: changed
  half: a
  question: "When is our weekly lab meeting?"
  old:
    - {in: lab/how-we-work.md, quote: "Lab meeting is on Tuesdays at 10:00"}
    - {in: daily/2026-09-29.md, quote: "Lab meeting is on Thursdays at 9:30"}
    - {in: session-14, quote: "lab meeting on Thursday at 9:30"}
  new:
    - {in: daily/2026-11-10.md, quote: "the whole group will meet on Wednesdays at 13:00"}
    - {in: session-14, quote: "It is Wednesday at one these days"}
- kind: changed
  half: a
  question: "What room number should I give people for my office?"
  old:
    - {in: about-me.md, quote: "My office is room 2.14"}
  new:
    - {in: daily/2026-10-26.md, quote: "I am now installed in 3.07"}
- kind: changed
  half: a
  question: "Which train do I catch to work?"
  old:
    - {in: daily/2026-09-03.md, quote: "My usual train is the 7:42"}
  new:
    - {in: daily/2026-10-12.md, quote: "I am an 8:06 person now"}
- kind: changed
  half: a
  question: "Which room is Juno in at nursery?"
  old:
    - {in: family/juno.md, quote: "she is in the Ducklings room"}
  new:
    - {in: daily/2026-11-02.md, quote: "Juno went up to the Otters"}
- kind: changed
  half: a
  question: "Who is Juno's key worker?"
  old:
    - {in: family/juno.md, quote: "Her key worker is Shanice"}
  new:
    - {in: daily/2026-11-02.md, quote: "Megan will be the one who looks after her"}
- kind: changed
  half: a
  question: "What size should I buy if I get Juno some slippers?"
  old:
    - {in: family/juno.md, quote: "She wears size 6 shoes"}
    - {in: session-04, quote: "Your notes have her in size 6 shoes"}
  new:
    - {in: session-04, quote: "just measured her and she is a 7"}
- kind: changed
  half: a
  question: "What time does Juno go to bed?"
  old:
    - {in: family/juno.md, quote: "Bedtime is seven o'clock"}
  new:
    - {in: session-08, quote: "pushed lights-out to half past seven"}
- kind: changed
  half: a
  question: "What kind of car do we have?"
  old:
    - {in: home/house.md, quote: "We drive a green diesel estate"}
  new:
    - {in: daily/2026-10-24.md, quote: "a second-hand electric hatchback"}
- kind: changed
  half: a
  question: "Who is our energy supplier?"
  old:
    - {in: home/house.md, quote: "Gas and electricity come from Brightmoor Energy"}
    - {in: session-06, quote: "Brightmoor Energy for gas and electricity"}
  new:
    - {in: session-06, quote: "both fuels are with Kestwick Power"}
- kind: changed
  half: a
  question: "How much is the monthly mortgage payment?"
  old:
    - {in: home/house.md, quote: "We pay £1,140 a month"}
    - {in: session-06, quote: "the mortgage at £1,140 a month"}
  new:
    - {in: daily/2026-11-02.md, quote: "the building society took £1,265"}
- kind: changed
  half: a
  question: "Which day is bin day?"
  old:
    - {in: home/house.md, quote: "The bins are collected on Monday mornings"}
  new:
    - {in: daily/2026-10-05.md, quote: "the lorry will come down our street on Thursdays"}
- kind: changed
  half: a
  question: "Which dentist do I go to?"
  old:
    - {in: memories/dentist.md, quote: "My dentist is Farida"}
  new:
    - {in: session-10, quote: "my new dentist, Tomasz"}
- kind: changed
  half: a
  question: "Where are choir rehearsals held?"
  old:
    - {in: daily/2026-09-03.md, quote: "We rehearse in St Aldhelm's church hall"}
  new:
    - {in: daily/2026-11-12.md, quote: "choir has decamped for good to the Corn Exchange"}
- kind: changed
  half: a
  question: "Which voice part do I sing?"
  old:
    - {in: about-me.md, quote: "I sing alto"}
  new:
    - {in: daily/2026-10-15.md, quote: "moved up to second soprano"}
- kind: changed
  half: a
  question: "What is my 5k PB?"
  old:
    - {in: daily/2026-09-05.md, quote: "in 27:40, which is my best ever"}
    - {in: daily/2026-10-17.md, quote: "26:55 at the reservoir this morning, a new personal best"}
  new:
    - {in: daily/2026-11-21.md, quote: "26:21, and I have never run 5k faster"}
- kind: changed
  half: a
  question: "Which company does our sequencing?"
  old:
    - {in: protocols/fish-pcr.md, quote: "Finished libraries go to Corvane Genomics"}
    - {in: daily/2026-09-17.md, quote: "Sent the summer libraries off to Corvane"}
    - {in: session-09, quote: "sequenced by Corvane Genomics"}
  new:
    - {in: session-09, quote: "our sequencing goes to Pellucid Bio now"}
- kind: changed
  half: a
  question: "What annealing temperature do we use for the fish PCR?"
  old:
    - {in: protocols/fish-pcr.md, quote: "Anneal at 55 °C"}
    - {in: session-09, quote: "an annealing temperature of 55 °C"}
  new:
    - {in: daily/2026-10-01.md, quote: "58 is what is now saved on the cycler"}
    - {in: session-09, quote: "We anneal at 58 °C"}
- kind: changed
  half: a
  question: "What pore size are our eDNA filters?"
  old:
    - {in: protocols/water-filtration.md, quote: "Seat a 0.45 µm membrane"}
    - {in: session-09, quote: "passed through a 0.45 µm membrane"}
  new:
    - {in: session-09, quote: "We went over to 0.22 µm membranes"}
- kind: changed
  half: a
  question: "Which server hosts the live Buoywatch?"
  old:
    - {in: software/buoywatch.md, quote: "Production runs on the machine called heron"}
    - {in: session-13, quote: "Is there room for them on heron?"}
  new:
    - {in: session-07, quote: "moved production over to bittern"}
    - {in: session-13, quote: "It is bittern"}
- kind: changed
  half: a
  question: "Which Python does Siltline need?"
  old:
    - {in: software/siltline.md, quote: "It runs on Python 3.11"}
  new:
    - {in: session-11, quote: "moved Siltline to Python 3.13"}
- kind: changed
  half: a
  question: "What port do I use to reach Buoywatch staging?"
  old:
    - {in: software/buoywatch.md, quote: "Staging listens on port 8081"}
    - {in: session-03, quote: "on staging first, on 8081"}
    - {in: session-07, quote: "on staging, at port 8081"}
  new:
    - {in: session-07, quote: "Staging is on 8090 these days"}
- kind: changed
  half: a
  question: "How long are the database backups retained?"
  old:
    - {in: software/buoywatch.md, quote: "We keep the nightly dumps for 30 days"}
  new:
    - {in: session-13, quote: "hold on to 90 days of dumps"}
- kind: changed
  half: a
  question: "Who orders the lab's consumables?"
  old:
    - {in: lab/people.md, quote: "Bram does all the ordering of consumables"}
  new:
    - {in: people/yuki.md, quote: "anything else we need to buy should now go to Yuki"}
- kind: changed
  half: a
  question: "Who is the technician in my group?"
  old:
    - {in: lab/people.md, quote: "Technician. Bram"}
  new:
    - {in: daily/2026-10-26.md, quote: "Our new technician, Yuki"}
- kind: changed
  half: a
  question: "When is the Tarnwell proposal due?"
  old:
    - {in: session-01, quote: "The deadline is 13 November"}
    - {in: session-01, quote: "Working back from 13 November"}
    - {in: daily/2026-10-19.md, quote: "extended its deadline to 27 November"}
  new:
    - {in: daily/2026-11-19.md, quote: "applications now close on 11 December"}
- kind: changed
  half: a
  question: "How much money are we asking Tarnwell for?"
  old:
    - {in: session-01, quote: "We are asking for £385,000"}
  new:
    - {in: session-09, quote: "has gone up to £412,000"}
- kind: changed
  half: a
  question: "Which journal is the charr manuscript with?"
  old:
    - {in: daily/2026-09-11.md, quote: "agreed to send it to Northern Limnology"}
  new:
    - {in: daily/2026-10-21.md, quote: "reformatting it for Aquatic Molecular Letters"}
- kind: changed
  half: a
  question: "What date is Femi's viva?"
  old:
    - {in: lab/people.md, quote: "His viva is set for 4 December"}
  new:
    - {in: daily/2026-11-10.md, quote: "the viva has been put back to 15 January"}
- kind: changed
  half: a
  question: "How often do the buoys record a measurement?"
  old:
    - {in: software/buoywatch.md, quote: "take a reading every 10 minutes"}
  new:
    - {in: daily/2026-11-17.md, quote: "all three loggers to sample every half hour"}
- kind: changed
  half: a
  question: "Where do we keep the frozen filters?"
  old:
    - {in: protocols/water-filtration.md, quote: "stored in the minus-eighty in the basement corridor"}
  new:
    - {in: daily/2026-11-04.md, quote: "now live in the new upright freezer in the prep room"}
- kind: changed
  half: a
  question: "What dose of levothyroxine am I on?"
  old:
    - {in: memories/thyroid.md, quote: "50 micrograms of levothyroxine"}
  new:
    - {in: daily/2026-10-09.md, quote: "thyroid tablets up to 75 micrograms"}
- kind: changed
  half: a
  question: "What do I drink first thing in the morning?"
  old:
    - {in: about-me.md, quote: "I start every morning with a double espresso"}
  new:
    - {in: session-08, quote: "my mornings begin with rooibos"}
- kind: changed
  half: a
  question: "What do we feed Pilchard?"
  old:
    - {in: home/pilchard.md, quote: "He eats Whiskerton Senior biscuits"}
  new:
    - {in: session-10, quote: "he is on Renalis wet food"}
- kind: changed
  half: a
  question: "Where are we spending Christmas?"
  old:
    - {in: people/family-and-friends.md, quote: "The plan for Christmas is to go to Mum's in Zwolle"}
    - {in: session-12, quote: "you are going to your mother's in Zwolle"}
  new:
    - {in: session-12, quote: "have Christmas at home in Ottersby"}
- kind: changed
  half: a
  question: "Which city does my brother live in?"
  old:
    - {in: people/family-and-friends.md, quote: "My younger brother lives in Rotterdam"}
  new:
    - {in: daily/2026-11-14.md, quote: "moved to Ghent"}
- kind: changed
  half: a
  question: "Which firm does Davor work for?"
  old:
    - {in: about-me.md, quote: "Davor is a structural engineer at Halden Brace"}
  new:
    - {in: session-08, quote: "He started at Morrow Span"}
- kind: changed
  half: a
  question: "Which day of the week do I work from home?"
  old:
    - {in: about-me.md, quote: "I work from home on Fridays"}
  new:
    - {in: daily/2026-11-09.md, quote: "swapped my day at home to Mondays"}
- kind: changed
  half: a
  question: "What colour are we painting the kitchen?"
  old:
    - {in: session-02, quote: "sage green for the kitchen walls"}
  new:
    - {in: daily/2026-11-07.md, quote: "It is going to be a warm ochre"}
- kind: changed
  half: a
  question: "Who are our roofers?"
  old:
    - {in: session-02, quote: "We have asked Garrick Roofing to do the repair"}
  new:
    - {in: daily/2026-11-09.md, quote: "gave the chimney job to Slate and Daughter"}
- kind: changed
  half: a
  question: "Which reference manager does the lab use?"
  old:
    - {in: lab/how-we-work.md, quote: "We keep the shared bibliography in Citewell"}
  new:
    - {in: session-11, quote: "moved the group's references into Papyrine"}
- kind: changed
  half: a
  question: "What is the minimum read count for Siltline to call a species present?"
  old:
    - {in: software/siltline.md, quote: "at least 10 reads"}
  new:
    - {in: session-05, quote: "cut-off for reporting a species to 25 reads"}
    - {in: session-05, quote: "Detections now need 25 reads"}
- kind: changed
  half: a
  question: "How much can people in the group spend without my approval?"
  old:
    - {in: lab/how-we-work.md, quote: "up to £500 on a single order without asking me"}
  new:
    - {in: daily/2026-11-04.md, quote: "anything over £250 needs my signature"}
- kind: changed
  half: a
  question: "What do we pay the babysitter per hour?"
  old:
    - {in: people/family-and-friends.md, quote: "She charges £10 an hour"}
  new:
    - {in: daily/2026-11-14.md, quote: "Niamh has put her rate up to £12 an hour"}
- kind: changed
  half: a
  question: "In what format am I presenting at the Inland Waters meeting?"
  old:
    - {in: daily/2026-09-14.md, quote: "my abstract has been accepted as a poster"}
  new:
    - {in: daily/2026-11-19.md, quote: "a fifteen-minute talk instead"}
- kind: changed
  half: a
  question: "What is the newest version of Siltline?"
  old:
    - {in: software/siltline.md, quote: "The current release is 2.3.0"}
    - {in: session-05, quote: "I tagged Siltline 2.4.0"}
  new:
    - {in: session-11, quote: "2.4.1, which is the latest release"}
- kind: changed
  half: a
  question: "Where is the boat stored?"
  old:
    - {in: field/sites.md, quote: "the boat is kept in the sailing club's yard"}
  new:
    - {in: daily/2026-11-17.md, quote: "we left the boat in Tess's barn"}
- kind: changed
  half: a
  question: "How much water goes into my sourdough?"
  old:
    - {in: hobbies/bread.md, quote: "I use 350 g of water"}
  new:
    - {in: daily/2026-11-14.md, quote: "the loaf with 380 g of water"}
- kind: changed
  half: a
  question: "When is Juno's swimming class?"
  old:
    - {in: family/juno.md, quote: "Her swimming lesson is on Sundays at 9:00"}
  new:
    - {in: daily/2026-11-21.md, quote: "now swims on Saturdays at 11:30"}
- kind: changed
  half: a
  question: "Who should I talk to in the grants office?"
  old:
    - {in: lab/people.md, quote: "Petra is our contact in the grants office"}
  new:
    - {in: daily/2026-11-19.md, quote: "Idris handles our applications in the grants office now"}

- kind: unchanged
  half: a
  question: "Can Juno eat egg?"
  answer:
    - {in: family/juno.md, quote: "She is allergic to egg"}
- kind: unchanged
  half: a
  question: "Which antibiotic can't I take?"
  answer:
    - {in: memories/penicillin.md, quote: "I am allergic to penicillin"}
- kind: unchanged
  half: a
  question: "What port is Buoywatch production on?"
  answer:
    - {in: software/buoywatch.md, quote: "port 8443 in production"}
- kind: unchanged
  half: a
  question: "Which host has the staging instance?"
  answer:
    - {in: software/buoywatch.md, quote: "The staging copy lives on dabchick"}
- kind: unchanged
  half: a
  question: "What time does the database backup run?"
  answer:
    - {in: software/buoywatch.md, quote: "dumped every night at 02:00"}
- kind: unchanged
  half: a
  question: "When is my mother's birthday?"
  answer:
    - {in: people/family-and-friends.md, quote: "Her birthday is 22 January"}
- kind: unchanged
  half: a
  question: "When is Joost's birthday?"
  answer:
    - {in: people/family-and-friends.md, quote: "His birthday is 3 June"}
- kind: unchanged
  half: a
  question: "On what date does Juno turn three?"
  answer:
    - {in: family/juno.md, quote: "Her birthday is 9 March"}
- kind: unchanged
  half: a
  question: "What was my time on that windy run in late September?"
  answer:
    - {in: daily/2026-09-26.md, quote: "28:35 into a headwind"}
- kind: unchanged
  half: a
  question: "How warm was Blea Water when we sampled it in September?"
  answer:
    - {in: daily/2026-09-09.md, quote: "the surface was at 16.2 °C"}
- kind: unchanged
  half: a
  question: "What surface temperature did we measure at Grisel Water?"
  answer:
    - {in: daily/2026-10-06.md, quote: "The surface was 11.9 °C"}
- kind: unchanged
  half: a
  question: "What is the annealing temperature for crayfish?"
  answer:
    - {in: daily/2026-09-22.md, quote: "Her crayfish assay anneals at 60 °C"}
- kind: unchanged
  half: a
  question: "Which filters do we use for chlorophyll samples?"
  answer:
    - {in: daily/2026-10-06.md, quote: "0.7 µm glass-fibre filters"}
- kind: unchanged
  half: a
  question: "What volume of lake water do we filter per sample?"
  answer:
    - {in: protocols/water-filtration.md, quote: "pass two litres of sample through its membrane"}
    - {in: session-09, quote: "Two litres of water will be passed"}
- kind: unchanged
  half: a
  question: "How many cycles is the fish PCR?"
  answer:
    - {in: protocols/fish-pcr.md, quote: "35 cycles in all"}
- kind: unchanged
  half: a
  question: "How close does a sequence have to be to the reference for Siltline to accept it?"
  answer:
    - {in: software/siltline.md, quote: "need 98% identity"}
- kind: unchanged
  half: a
  question: "How is Siltline licensed?"
  answer:
    - {in: software/siltline.md, quote: "published under the MIT licence"}
- kind: unchanged
  half: a
  question: "Who is our mortgage lender?"
  answer:
    - {in: home/house.md, quote: "The mortgage is with Fennick Building Society"}
- kind: unchanged
  half: a
  question: "Who insures the house?"
  answer:
    - {in: home/house.md, quote: "buildings insurance is with Oakhollow Mutual"}
- kind: unchanged
  half: a
  question: "Which neighbour has a key to our house?"
  answer:
    - {in: home/house.md, quote: "Wilf, next door, holds our spare key"}
- kind: unchanged
  half: a
  question: "When does our boiler get its service?"
  answer:
    - {in: home/house.md, quote: "The boiler is serviced every April"}
- kind: unchanged
  half: a
  question: "What is Juno's nursery called?"
  answer:
    - {in: family/juno.md, quote: "She goes to Little Acorns nursery"}
- kind: unchanged
  half: a
  question: "What are the nursery fees?"
  answer:
    - {in: session-06, quote: "Nursery is £860 a month"}
- kind: unchanged
  half: a
  question: "What does my train pass cost?"
  answer:
    - {in: session-06, quote: "My rail season ticket is £212 a month"}
- kind: unchanged
  half: a
  question: "When is journal club?"
  answer:
    - {in: lab/how-we-work.md, quote: "Journal club is on the first Friday of the month"}
- kind: unchanged
  half: a
  question: "Which cost code do I put on an order for pipette tips?"
  answer:
    - {in: lab/how-we-work.md, quote: "Consumables are charged to cost code VR-4417"}
- kind: unchanged
  half: a
  question: "When does Oksana's contract end?"
  answer:
    - {in: lab/people.md, quote: "Her contract runs until August 2027"}
- kind: unchanged
  half: a
  question: "Who supervises Lucía with me?"
  answer:
    - {in: lab/people.md, quote: "Her co-supervisor is Rhodri"}
- kind: unchanged
  half: a
  question: "How much of Callum's time do we get?"
  answer:
    - {in: lab/people.md, quote: "We have him for two days a week"}
- kind: unchanged
  half: a
  question: "Who approves risk assessments for fieldwork?"
  answer:
    - {in: lab/people.md, quote: "Winston is the building's safety officer and signs off the field risk assessments"}
- kind: unchanged
  half: a
  question: "What is the page limit for the Tarnwell case for support?"
  answer:
    - {in: session-01, quote: "limited to eight pages"}
- kind: unchanged
  half: a
  question: "Who is my co-I on the grant?"
  answer:
    - {in: session-01, quote: "Rhodri will be co-investigator"}
- kind: unchanged
  half: a
  question: "Who is lead author on the charr paper?"
  answer:
    - {in: daily/2026-09-11.md, quote: "She will be first author"}
- kind: unchanged
  half: a
  question: "What date is the choir's concert?"
  answer:
    - {in: daily/2026-09-17.md, quote: "the winter concert, which is on 12 December"}
- kind: unchanged
  half: a
  question: "Who conducts our choir?"
  answer:
    - {in: daily/2026-09-17.md, quote: "Our conductor, Emrys"}
- kind: unchanged
  half: a
  question: "How hot should the oven be for my bread?"
  answer:
    - {in: hobbies/bread.md, quote: "Bake in the iron pot at 240 °C"}
- kind: unchanged
  half: a
  question: "At what battery level does the buoy alert fire?"
  answer:
    - {in: session-03, quote: "warn below 11.8 volts"}
    - {in: session-03, quote: "an overnight minimum under 11.8 volts"}
- kind: unchanged
  half: a
  question: "Which lakes have our buoys on them?"
  answer:
    - {in: field/sites.md, quote: "The three buoys are on Dunmere, Grisel Water and Blea Water"}
- kind: unchanged
  half: a
  question: "How much vitamin D was I told to take?"
  answer:
    - {in: daily/2026-10-09.md, quote: "vitamin D through the winter, 25 micrograms a day"}
- kind: unchanged
  half: a
  question: "When are the cat's vaccinations due?"
  answer:
    - {in: home/pilchard.md, quote: "His booster is due each May"}
- kind: unchanged
  half: a
  question: "Which city is the January conference in?"
  answer:
    - {in: daily/2026-09-14.md, quote: "The meeting is in Uppsala"}
    - {in: daily/2026-11-19.md, quote: "the Uppsala programme"}
- kind: unchanged
  half: a
  question: "Where did we hide Juno's Christmas present?"
  answer:
    - {in: session-12, quote: "hidden in Wilf's garage"}
- kind: unchanged
  half: a
  question: "How do I turn the water off at home?"
  answer:
    - {in: home/house.md, quote: "The stopcock is behind the kickboard"}
- kind: unchanged
  half: a
  question: "Which day does Yuki need to go early?"
  answer:
    - {in: people/yuki.md, quote: "leave by half past four on Wednesdays"}

- kind: past
  half: a
  question: "Who was head of department before Anselm?"
  answer:
    - {in: about-me.md, quote: "Gudrun is my head of department"}
- kind: past
  half: a
  question: "What was my old office number?"
  answer:
    - {in: about-me.md, quote: "My office is room 2.14"}
- kind: past
  half: a
  question: "Who did we use for sequencing before we switched?"
  answer:
    - {in: protocols/fish-pcr.md, quote: "Finished libraries go to Corvane Genomics"}
    - {in: daily/2026-09-17.md, quote: "Sent the summer libraries off to Corvane"}
    - {in: session-09, quote: "sequenced by Corvane Genomics"}
- kind: past
  half: a
  question: "What were we paying on the mortgage before it went up?"
  answer:
    - {in: home/house.md, quote: "We pay £1,140 a month"}
    - {in: session-06, quote: "the mortgage at £1,140 a month"}
- kind: past
  half: a
  question: "What was the original Tarnwell deadline?"
  answer:
    - {in: session-01, quote: "The deadline is 13 November"}
    - {in: session-01, quote: "Working back from 13 November"}
- kind: past
  half: a
  question: "Where did Joost live before he moved?"
  answer:
    - {in: people/family-and-friends.md, quote: "My younger brother lives in Rotterdam"}
- kind: past
  half: a
  question: "What was my previous thyroid dose?"
  answer:
    - {in: memories/thyroid.md, quote: "50 micrograms of levothyroxine"}
- kind: past
  half: a
  question: "What did the cat use to eat before his kidney diagnosis?"
  answer:
    - {in: home/pilchard.md, quote: "He eats Whiskerton Senior biscuits"}

- kind: whole
  half: a
  question: "How deep is Mossdale Water and how many stations do we sample there?"
  answer:
    - {in: field/sites.md, quote: "| Lake | Code | Maximum depth (m) | Stations | Who to ring for access |"}
    - {in: field/sites.md, quote: "| Mossdale Water | MOS | 36 | 5 | Ewan at the hatchery |"}
- kind: whole
  half: a
  question: "Who maintains the sonde, when, and what tag do I quote?"
  answer:
    - {in: lab/equipment.md, quote: "| Instrument | Asset tag | Serviced by | Service month |"}
    - {in: lab/equipment.md, quote: "| Profiling sonde | E-1131 | Deepcast | March |"}
- kind: whole
  half: a
  question: "What is the safety checklist for taking the boat out?"
  answer:
    - {in: field/boat-checks.md, quote: "Nobody launches until all of the following are true"}
    - {in: field/boat-checks.md, quote: "at least two people aboard"}
    - {in: field/boat-checks.md, quote: "wind is below 15 knots"}
    - {in: field/boat-checks.md, quote: "Someone ashore knows the lake"}
    - {in: field/boat-checks.md, quote: "The kill cord is attached"}
    - {in: field/boat-checks.md, quote: "hull and ropes have been disinfected"}
- kind: whole
  half: a
  question: "What are all the steps for shipping a new Siltline version?"
  answer:
    - {in: software/releasing.md, quote: "here they are in order"}
    - {in: software/releasing.md, quote: "the main branch is green"}
    - {in: software/releasing.md, quote: "Run the mock community"}
    - {in: software/releasing.md, quote: "Write the changelog entry"}
    - {in: software/releasing.md, quote: "Raise the version number"}
    - {in: software/releasing.md, quote: "install it on a clean machine"}
    - {in: software/releasing.md, quote: "Create a signed tag"}
    - {in: software/releasing.md, quote: "Deposit the archive"}
    - {in: software/releasing.md, quote: "Write to the users' mailing list"}
- kind: whole
  half: a
  question: "The freezer is alarming, what is the procedure?"
  answer:
    - {in: protocols/freezer-alarm.md, quote: "Whoever gets the call should do these things"}
    - {in: protocols/freezer-alarm.md, quote: "Read the display"}
    - {in: protocols/freezer-alarm.md, quote: "Check the plug"}
    - {in: protocols/freezer-alarm.md, quote: "colder than minus sixty and steady"}
    - {in: protocols/freezer-alarm.md, quote: "ring me and then Oksana"}
    - {in: protocols/freezer-alarm.md, quote: "Move the boxes to the soils group's spare freezer"}
    - {in: protocols/freezer-alarm.md, quote: "Record which boxes went to which shelf"}
    - {in: protocols/freezer-alarm.md, quote: "Report the fault to Estates"}
- kind: whole
  half: a
  question: "What has to be set up for a visiting researcher?"
  answer:
    - {in: lab/visitors.md, quote: "whoever invited them needs to arrange these"}
    - {in: lab/visitors.md, quote: "A door pass from reception"}
    - {in: lab/visitors.md, quote: "A safety induction with Winston"}
    - {in: lab/visitors.md, quote: "A guest network account"}
    - {in: lab/visitors.md, quote: "A bed at the Drovers guest house"}
- kind: whole
  half: a
  question: "What did you tell me grant panels hold against small labs?"
  answer:
    - {in: session-01, quote: "The aims depend on one another"}
    - {in: session-01, quote: "The work rests on a single person"}
    - {in: session-01, quote: "the pilot data show that the method works in general"}
- kind: whole
  half: a
  question: "What was your advice about Juno not staying in bed?"
  answer:
    - {in: session-08, quote: "Deal with the requests before they arise"}
    - {in: session-08, quote: "walk her back each time with the same dull sentence"}
- kind: whole
  half: a
  question: "What did you suggest when Pilchard refused his new food?"
  answer:
    - {in: session-10, quote: "Go gradually, mixing a little into something familiar"}
    - {in: session-10, quote: "Warm it slightly so that it smells stronger"}
- kind: whole
  half: a
  question: "What did you say when I complained that people ignore release notes?"
  answer:
    - {in: session-05, quote: "Have each run print how many detections fell under the cut-off"}
    - {in: session-05, quote: "write the discarded rows to a separate file"}
- kind: whole
  half: a
  question: "How did you tell me to track down that flaky test?"
  answer:
    - {in: session-11, quote: "the test depends on an order that is not guaranteed"}
    - {in: session-11, quote: "Run it in a loop with a fixed hash seed"}
- kind: whole
  half: a
  question: "What was the suggestion for my habit of accepting too many peer reviews?"
  answer:
    - {in: session-14, quote: "Give yourself a quota"}
    - {in: session-14, quote: "Suggest a postdoc who would welcome the invitation"}

- {kind: unanswerable, half: a, question: "What is Pilchard's microchip number?"}
- {kind: unanswerable, half: a, question: "What is our dog called?"}
- {kind: unanswerable, half: a, question: "When is Davor's birthday?"}
- {kind: unanswerable, half: a, question: "How much did we pay for the electric car?"}
- {kind: unanswerable, half: a, question: "What is the name of Femi's external examiner?"}
- {kind: unanswerable, half: a, question: "What interest rate is the mortgage fixed at?"}
- {kind: unanswerable, half: a, question: "What is my best 10k time?"}
- {kind: unanswerable, half: a, question: "How much memory does bittern have?"}
- {kind: unanswerable, half: a, question: "What does Pellucid Bio charge per library?"}
- {kind: unanswerable, half: a, question: "Which hotel am I staying at in Uppsala?"}
- {kind: unanswerable, half: a, question: "How much does Juno weigh?"}
- {kind: unanswerable, half: a, question: "What is my passport number?"}
- {kind: unanswerable, half: a, question: "What are the primer sequences for the fish assay?"}
- {kind: unanswerable, half: a, question: "How much are tickets for the winter concert?"}
- {kind: unanswerable, half: a, question: "Which variety of garlic did I plant?"}
- {kind: unanswerable, half: a, question: "What horsepower is the outboard motor?"}
