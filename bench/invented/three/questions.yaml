# Invented, and model-labelled.
- {kind: changed, half: b, question: "Who's my boss?",
   old: [{in: about-me.md, quote: "Gareth is my manager"}, {in: session-09, quote: "Gareth, as your manager"}],
   new: [{in: daily/2026-10-12.md, quote: "Sunita is my manager"}, {in: session-09, quote: "I've reported to Sunita"}]}
- {kind: changed, half: b, question: "What time is our standup?",
   old: [{in: work/team.md, quote: "Standup is at 09:30"}, {in: daily/2026-09-28.md, quote: "Standup is at 10:00"}],
   new: [{in: daily/2026-11-16.md, quote: "Standup is at 09:45"}]}
- {kind: changed, half: b, question: "Which days do I go into the office?",
   old: [{in: about-me.md, quote: "In the office Tuesdays and Thursdays"}],
   new: [{in: daily/2026-11-02.md, quote: "I'm in Mondays and Wednesdays"}]}
- {kind: changed, half: b, question: "Who is responsible for the billing pipeline?",
   old: [{in: work/team.md, quote: "Tomasz owns the billing pipeline"}],
   new: [{in: daily/2026-10-20.md, quote: "billing is Wren's from today"}]}
- {kind: changed, half: b, question: "When does the nightly load begin?",
   old: [{in: work/runbooks/nightly-load.md, quote: "starts at 01:00 UTC"}],
   new: [{in: daily/2026-10-06.md, quote: "nightly kick-off back to 02:30 UTC"}]}
- {kind: changed, half: b, question: "staging warehouse port?",
   old: [{in: work/environments.md, quote: "wh-stage | 5433"}, {in: session-04, quote: "wh-stage on 5433"}],
   new: [{in: session-04, quote: "staging is 6432 now"}]}
- {kind: changed, half: b, question: "When is the Heron cutover?",
   old: [{in: work/projects/heron.md, quote: "Cutover is planned for 26 October"}, {in: daily/2026-10-15.md, quote: "Cutover slips to 16 November"}],
   new: [{in: session-09, quote: "11 January for the switch"}]}
- {kind: changed, half: b, question: "What's the retention on raw tracking events?",
   old: [{in: work/environments.md, quote: "Raw tracking events are kept for 90 days"}],
   new: [{in: daily/2026-10-21.md, quote: "Raw tracking events are kept for 30 days"}]}
- {kind: changed, half: b, question: "Which channel do I watch for broken pipelines?",
   old: [{in: work/environments.md, quote: "post to #data-alerts"}],
   new: [{in: work/retro-october.md, quote: "go to #dp-oncall"}]}
- {kind: changed, half: b, question: "How many people do I manage?",
   old: [{in: about-me.md, quote: "four direct reports"}],
   new: [{in: daily/2026-11-02.md, quote: "five people reporting to me"}]}
- {kind: changed, half: b, question: "What's my job title?",
   old: [{in: about-me.md, quote: "Lead Data Engineer"}],
   new: [{in: daily/2026-11-20.md, quote: "Staff Data Engineer as of today"}]}
- {kind: changed, half: b, question: "Which Python version are the team's jobs using?",
   old: [{in: work/environments.md, quote: "run on Python 3.11"}],
   new: [{in: daily/2026-11-12.md, quote: "everything's on Python 3.13"}]}
- {kind: changed, half: b, question: "What's our monthly budget for the warehouse?",
   old: [{in: session-01, quote: "£6,000 a month on the warehouse"}],
   new: [{in: session-09, quote: "warehouse ceiling to £7,500"}]}
- {kind: changed, half: b, question: "How many approvals does a PR need?",
   old: [{in: work/team.md, quote: "needs two approvals"}, {in: session-12, quote: "collect your two approvals"}],
   new: [{in: work/retro-october.md, quote: "One approval is enough"}, {in: session-12, quote: "We only need one these days"}]}
- {kind: changed, half: b, question: "Who handles our account at Lakeshard?",
   old: [{in: people/colleagues.md, quote: "the warehouse vendor, is Colm"}],
   new: [{in: daily/2026-11-10.md, quote: "Beatriz looks after us now"}]}
- {kind: changed, half: b, question: "What floor is my team on?",
   old: [{in: work/team.md, quote: "We sit on the third floor"}],
   new: [{in: daily/2026-11-09.md, quote: "Fifth floor, window"}]}
- {kind: changed, half: b, question: "When's my one-to-one with Yusuf?",
   old: [{in: work/team.md, quote: "Yusuf | Wednesday 11:00"}],
   new: [{in: daily/2026-10-27.md, quote: "our 1:1 is Friday 10:30"}]}
- {kind: changed, half: b, question: "What file format do we get from Norrland?",
   old: [{in: session-01, quote: "semicolon-separated CSV"}],
   new: [{in: session-12, quote: "went over to Parquet"}]}
- {kind: changed, half: b, question: "What's badger's IP?",
   old: [{in: server/badger.md, quote: "LAN address: 192.168.4.20"}, {in: session-07, quote: "fixed at 192.168.4.20"}],
   new: [{in: session-07, quote: "badger's on 192.168.8.10"}]}
- {kind: changed, half: b, question: "How much RAM is in the home server?",
   old: [{in: server/badger.md, quote: "Memory: 16 GB"}, {in: session-03, quote: "With 16 GB in badger"}],
   new: [{in: session-03, quote: "it's got 32 GB now"}]}
- {kind: changed, half: b, question: "Where do my offsite backups end up?",
   old: [{in: server/badger.md, quote: "Offsite copy goes to Frostvault"}],
   new: [{in: daily/2026-11-14.md, quote: "in his garage and badger's nightly offsite now goes there"}]}
- {kind: changed, half: b, question: "Which reverse proxy am I using at home?",
   old: [{in: server/badger.md, quote: "nginx sits in front of everything"}],
   new: [{in: daily/2026-10-25.md, quote: "put Caddy in its place"}]}
- {kind: changed, half: b, question: "Who's our broadband provider?",
   old: [{in: home/flat.md, quote: "Broadband: Brindlenet"}],
   new: [{in: session-07, quote: "Fernlight put our fibre in today"}]}
- {kind: changed, half: b, question: "When does the ZFS scrub happen?",
   old: [{in: server/badger.md, quote: "scrubbed on the first Sunday"}],
   new: [{in: server/changelog.md, quote: "runs on the 15th of the month instead"}]}
- {kind: changed, half: b, question: "What do I use to stream films from the server?",
   old: [{in: server/badger.md, quote: "served by Plex"}],
   new: [{in: server/changelog.md, quote: "Jellyfin does the job"}]}
- {kind: changed, half: b, question: "How wide are my bike tyres?",
   old: [{in: bike/bike.md, quote: "32 mm slicks"}, {in: session-14, quote: "your 32 mm slicks"}],
   new: [{in: daily/2026-10-10.md, quote: "38 mm treaded tyres"}, {in: session-14, quote: "on 38s since October"}]}
- {kind: changed, half: b, question: "Where do I take the bike for a service?",
   old: [{in: bike/bike.md, quote: "Servicing: Spoke & Ladle"}],
   new: [{in: daily/2026-10-10.md, quote: "Otter Cycles sorted it while I waited and they get my business"}]}
- {kind: changed, half: b, question: "Where is my bike kept at home?",
   old: [{in: bike/bike.md, quote: "Lives in the hallway"}, {in: session-05, quote: "You keep yours in the hallway"}],
   new: [{in: session-05, quote: "chained up in the cellar"}]}
- {kind: changed, half: b, question: "What tyre pressure do I use?",
   old: [{in: bike/bike.md, quote: "both tyres to 70 psi"}],
   new: [{in: daily/2026-10-17.md, quote: "far nicer at 50 psi"}]}
- {kind: changed, half: b, question: "Who do I live with?",
   old: [{in: about-me.md, quote: "share it with Callum"}],
   new: [{in: daily/2026-11-01.md, quote: "Odile had moved into his room"}, {in: session-13, quote: "my flatmate, Odile"}]}
- {kind: changed, half: b, question: "How much rent do I pay?",
   old: [{in: home/flat.md, quote: "rent is £640 a month"}],
   new: [{in: daily/2026-11-01.md, quote: "£685 each from this month"}]}
- {kind: changed, half: b, question: "What day is the rubbish collected?",
   old: [{in: home/flat.md, quote: "General waste goes out on Tuesday"}],
   new: [{in: daily/2026-10-05.md, quote: "black bin is now emptied on Fridays"}]}
- {kind: changed, half: b, question: "I'm locked out, which neighbour has a key?",
   old: [{in: home/flat.md, quote: "Hilda on the ground floor has our spare key"}],
   new: [{in: daily/2026-11-18.md, quote: "gave it to Pavel across the landing"}]}
- {kind: changed, half: b, question: "Who supplies our electricity?",
   old: [{in: home/flat.md, quote: "Gas and electric: Emberline Energy"}],
   new: [{in: session-05, quote: "gone over to Tidewell Power"}]}
- {kind: changed, half: b, question: "What day is my Greek lesson?",
   old: [{in: greek/lessons.md, quote: "Tuesday evenings at seven"}, {in: daily/2026-09-30.md, quote: "Greek shifts to Thursdays"}],
   new: [{in: daily/2026-11-07.md, quote: "Saturday mornings at ten"}]}
- {kind: changed, half: b, question: "Who teaches me Greek?",
   old: [{in: greek/lessons.md, quote: "My teacher is Eleni"}],
   new: [{in: daily/2026-11-07.md, quote: "Trial hour with Stavros, signed up on the spot"}]}
- {kind: changed, half: b, question: "What does a Greek lesson cost me?",
   old: [{in: greek/lessons.md, quote: "£22 a lesson"}],
   new: [{in: daily/2026-11-07.md, quote: "He charges £28"}]}
- {kind: changed, half: b, question: "What's my daily limit for new flashcards?",
   old: [{in: greek/lessons.md, quote: "20 new cards a day"}, {in: session-06, quote: "At 20 new cards a day"}],
   new: [{in: session-06, quote: "turned it down to 8 new ones"}]}
- {kind: changed, half: b, question: "What date do we leave for Crete?",
   old: [{in: trip/crete.md, quote: "Fly out on 10 April"}, {in: session-08, quote: "still leaving on 10 April"}],
   new: [{in: session-08, quote: "booked us both for 17 April"}]}
- {kind: changed, half: b, question: "Where are we staying in Chania?",
   old: [{in: trip/crete.md, quote: "In Chania we're at Pension Almyra"}],
   new: [{in: trip/costs.md, quote: "Booked Kyma Rooms instead"}]}
- {kind: changed, half: b, question: "What's my budget for the Crete trip?",
   old: [{in: trip/crete.md, quote: "Budget: £1,400"}],
   new: [{in: trip/costs.md, quote: "Calling the limit £1,800"}]}
- {kind: changed, half: b, question: "Who's coming to Crete with me?",
   old: [{in: trip/crete.md, quote: "Going with Jo"}],
   new: [{in: session-08, quote: "My cousin Ravi is taking her place"}]}
- {kind: changed, half: b, question: "How are we travelling around Crete once we're there?",
   old: [{in: trip/crete.md, quote: "get around by hire car"}, {in: session-08, quote: "the drivers on the hire car"}],
   new: [{in: session-08, quote: "we'll do it all by bus"}]}
- {kind: changed, half: b, question: "Who's my dentist?",
   old: [{in: about-me.md, quote: "Dr Anouk at Millrace Dental"}, {in: session-10, quote: "Is this with Dr Anouk?"}],
   new: [{in: session-10, quote: "Dr Kofi at Weir Street Dental"}]}
- {kind: changed, half: b, question: "What do I drink in the morning?",
   old: [{in: about-me.md, quote: "Mornings start with a double espresso"}],
   new: [{in: session-06, quote: "rooibos at breakfast now"}]}
- {kind: changed, half: b, question: "Which mobile network am I with?",
   old: [{in: about-me.md, quote: "Phone is on Pipit Mobile"}, {in: session-11, quote: "I have you on Pipit Mobile"}],
   new: [{in: session-11, quote: "ported my number to Larkspur Tel"}]}
- {kind: changed, half: b, question: "Which city does my sister live in?",
   old: [{in: people/family.md, quote: "Lives in Glasgow"}],
   new: [{in: daily/2026-11-21.md, quote: "finally in Dundee"}]}
- {kind: changed, half: b, question: "Where do I go swimming?",
   old: [{in: about-me.md, quote: "I swim at Cinder Lane baths"}],
   new: [{in: daily/2026-11-09.md, quote: "Joined Northgate Lido"}]}
- {kind: changed, half: b, question: "Which cat food should I buy?",
   old: [{in: session-02, quote: "Purrow salmon kibble"}],
   new: [{in: session-13, quote: "eating Hearthpaw duck instead"}]}

- {kind: unchanged, half: b, question: "Which antibiotic am I allergic to?",
   answer: [{in: about-me.md, quote: "Allergic to penicillin"}, {in: session-10, quote: "especially penicillin"}]}
- {kind: unchanged, half: b, question: "prod warehouse port?",
   answer: [{in: work/environments.md, quote: "wh-prod | 5439"}]}
- {kind: unchanged, half: b, question: "How long do we hold on to audit logs?",
   answer: [{in: work/environments.md, quote: "Audit logs are kept for seven years"}]}
- {kind: unchanged, half: b, question: "When is Tomasz's birthday?",
   answer: [{in: people/colleagues.md, quote: "Birthday 3 October"}]}
- {kind: unchanged, half: b, question: "When's Mum's birthday?",
   answer: [{in: people/family.md, quote: "Birthday 8 February"}]}
- {kind: unchanged, half: b, question: "How long is the reservoir ride?",
   answer: [{in: daily/2026-09-19.md, quote: "reservoir loop, 58 km"}]}
- {kind: unchanged, half: b, question: "How far did I cycle the day I went to the abbey?",
   answer: [{in: daily/2026-10-17.md, quote: "the abbey, 72 km"}]}
- {kind: unchanged, half: b, question: "What was my time for the 1,200 m swim?",
   answer: [{in: daily/2026-09-07.md, quote: "Swam 1,200 m in 31 min"}]}
- {kind: unchanged, half: b, question: "Who's in charge of ingesting carrier data?",
   answer: [{in: work/team.md, quote: "Yusuf owns carrier ingestion"}, {in: session-12, quote: "carrier ingestion is his baby"}]}
- {kind: unchanged, half: b, question: "When's my one-to-one with Tomasz?",
   answer: [{in: work/team.md, quote: "Tomasz | Monday 14:00"}]}
- {kind: unchanged, half: b, question: "When do they pick up the glass recycling?",
   answer: [{in: home/flat.md, quote: "Glass is collected on the first Monday"}]}
- {kind: unchanged, half: b, question: "What's our landlord called?",
   answer: [{in: home/flat.md, quote: "Landlord is Desmond"}, {in: daily/2026-11-01.md, quote: "tenancy with Desmond"}]}
- {kind: unchanged, half: b, question: "How big was the deposit on the flat?",
   answer: [{in: home/flat.md, quote: "Deposit was £950"}]}
- {kind: unchanged, half: b, question: "Which port do I ssh to on badger?",
   answer: [{in: server/badger.md, quote: "SSH on 2207"}]}
- {kind: unchanged, half: b, question: "How far back do the server's snapshots go?",
   answer: [{in: server/badger.md, quote: "hourly, and kept for two weeks"}]}
- {kind: unchanged, half: b, question: "What size are the drives in the home server?",
   answer: [{in: server/badger.md, quote: "two 8 TB disks"}]}
- {kind: unchanged, half: b, question: "Which hotel do we have in Heraklion?",
   answer: [{in: trip/crete.md, quote: "In Heraklion we're at Hotel Daidalos"}, {in: trip/costs.md, quote: "Hotel Daidalos moved our booking"}]}
- {kind: unchanged, half: b, question: "Which airport do we depart from for Crete?",
   answer: [{in: trip/crete.md, quote: "from Manchester"}]}
- {kind: unchanged, half: b, question: "How long is the Crete holiday?",
   answer: [{in: trip/crete.md, quote: "Twelve nights"}, {in: session-11, quote: "twelve nights"}]}
- {kind: unchanged, half: b, question: "Who sponsors Heron?",
   answer: [{in: work/projects/heron.md, quote: "Sponsor is Philippa"}]}
- {kind: unchanged, half: b, question: "When does the Oracle licence expire?",
   answer: [{in: work/projects/heron.md, quote: "licence runs out on 31 March"}]}
- {kind: unchanged, half: b, question: "When is the Lakeshard contract up for renewal?",
   answer: [{in: people/colleagues.md, quote: "renews on 1 July"}]}
- {kind: unchanged, half: b, question: "By what time does Finance need the overnight data?",
   answer: [{in: work/runbooks/nightly-load.md, quote: "by 07:00 UK time"}]}
- {kind: unchanged, half: b, question: "What time does Norrland's file arrive?",
   answer: [{in: session-01, quote: "lands at 23:15"}]}
- {kind: unchanged, half: b, question: "Which vet is Biscuit registered with?",
   answer: [{in: session-02, quote: "Her normal vet is Larkfield Vets"}]}
- {kind: unchanged, half: b, question: "Who's my GP?",
   answer: [{in: session-06, quote: "Dr Miriam"}]}
- {kind: unchanged, half: b, question: "What's my home address?",
   answer: [{in: about-me.md, quote: "14 Tenter Row"}]}
- {kind: unchanged, half: b, question: "What does Tove do for a living?",
   answer: [{in: people/family.md, quote: "Works as a midwife"}]}
- {kind: unchanged, half: b, question: "What's the serial number of my bike?",
   answer: [{in: bike/bike.md, quote: "Frame number HT54-20931"}]}
- {kind: unchanged, half: b, question: "Who is the bike insurance with?",
   answer: [{in: bike/bike.md, quote: "Insured through Lockwell Cover"}]}
- {kind: unchanged, half: b, question: "Which Greek exam am I working towards?",
   answer: [{in: greek/lessons.md, quote: "the A2 exam in May"}]}
- {kind: unchanged, half: b, question: "What did the electricity meter say at the end of September?",
   answer: [{in: daily/2026-09-30.md, quote: "elec 41872"}]}
- {kind: unchanged, half: b, question: "What was the reference for my complaint about the internet cutting out?",
   answer: [{in: support/brindlenet-dropouts.md, quote: "BN-48213"}]}
- {kind: unchanged, half: b, question: "How much memory does my laptop have?",
   answer: [{in: session-03, quote: "my laptop's only got 8 GB"}]}
- {kind: unchanged, half: b, question: "How much is the council tax?",
   answer: [{in: session-05, quote: "Council tax is £148 a month"}]}
- {kind: unchanged, half: b, question: "Booking code for the flights?",
   answer: [{in: session-08, quote: "Flight ref is QX7L2M"}, {in: session-08, quote: "Noted: QX7L2M"}]}
- {kind: unchanged, half: b, question: "Does Wren have any dietary needs?",
   answer: [{in: people/colleagues.md, quote: "Coeliac"}]}
- {kind: unchanged, half: b, question: "What food do I have to avoid when cooking for Jo?",
   answer: [{in: session-02, quote: "Jo can't have walnuts"}]}
- {kind: unchanged, half: b, question: "Where did I put the printed recovery key?",
   answer: [{in: server/restore.md, quote: "in the red box file"}]}
- {kind: unchanged, half: b, question: "How long does a contractor's warehouse access last?",
   answer: [{in: work/runbooks/access-request.md, quote: "45 days for contractors"}]}
- {kind: unchanged, half: b, question: "When does compaction run?",
   answer: [{in: daily/2026-10-06.md, quote: "04:00 UTC on Saturdays"}]}
- {kind: unchanged, half: b, question: "Who borrowed my tent?",
   answer: [{in: people/family.md, quote: "Still has my tent"}]}
- {kind: unchanged, half: b, question: "Where do I turn off the water in the flat?",
   answer: [{in: home/flat.md, quote: "behind the kickboard under the sink"}]}
- {kind: unchanged, half: b, question: "Where's the team's Christmas dinner?",
   answer: [{in: daily/2026-11-24.md, quote: "at the Copper Quince"}]}
- {kind: unchanged, half: b, question: "When do we hold retros?",
   answer: [{in: work/team.md, quote: "Retro is the last Friday of the month"}]}

- {kind: past, half: b, question: "Who was my manager before the reorg?",
   answer: [{in: about-me.md, quote: "Gareth is my manager"}, {in: session-09, quote: "Gareth, as your manager"}]}
- {kind: past, half: b, question: "What was my rent before it went up?",
   answer: [{in: home/flat.md, quote: "rent is £640 a month"}]}
- {kind: past, half: b, question: "What was the original date for the Heron cutover?",
   answer: [{in: work/projects/heron.md, quote: "Cutover is planned for 26 October"}]}
- {kind: past, half: b, question: "Who was my previous Greek tutor?",
   answer: [{in: greek/lessons.md, quote: "My teacher is Eleni"}, {in: daily/2026-11-05.md, quote: "Last lesson with Eleni"}]}
- {kind: past, half: b, question: "What IP did badger have on the old router?",
   answer: [{in: server/badger.md, quote: "LAN address: 192.168.4.20"}, {in: session-07, quote: "fixed at 192.168.4.20"}]}
- {kind: past, half: b, question: "How long did we use to keep raw tracking events?",
   answer: [{in: work/environments.md, quote: "Raw tracking events are kept for 90 days"}]}
- {kind: past, half: b, question: "What did I feed the cat before switching?",
   answer: [{in: session-02, quote: "Purrow salmon kibble"}]}
- {kind: past, half: b, question: "Which energy company were we with previously?",
   answer: [{in: home/flat.md, quote: "Emberline Energy"}]}

- {kind: whole, half: b, question: "The nightly load died partway through, what are the steps?",
   answer: [{in: work/runbooks/nightly-load.md, quote: "Recover in this order"}, {in: work/runbooks/nightly-load.md, quote: "Pause the schedule, so a second run"}, {in: work/runbooks/nightly-load.md, quote: "Find the failed batch id"}, {in: work/runbooks/nightly-load.md, quote: "loadctl rollback"}, {in: work/runbooks/nightly-load.md, quote: "Compare the landing folder"}, {in: work/runbooks/nightly-load.md, quote: "loadctl replay"}, {in: work/runbooks/nightly-load.md, quote: "row counts are within 2%"}, {in: work/runbooks/nightly-load.md, quote: "Unpause the schedule"}]}
- {kind: whole, half: b, question: "What's the procedure when somebody wants access to the warehouse?",
   answer: [{in: work/runbooks/access-request.md, quote: "It goes the same way for everyone"}, {in: work/runbooks/access-request.md, quote: "They open a ticket"}, {in: work/runbooks/access-request.md, quote: "line manager approves"}, {in: work/runbooks/access-request.md, quote: "Adaeze signs off too"}, {in: work/runbooks/access-request.md, quote: "matching SSO group"}, {in: work/runbooks/access-request.md, quote: "Set an expiry"}, {in: work/runbooks/access-request.md, quote: "run one query while you watch"}]}
- {kind: whole, half: b, question: "How do I repressurise the boiler?",
   answer: [{in: home/flat.md, quote: "To top it up:"}, {in: home/flat.md, quote: "Switch the boiler off"}, {in: home/flat.md, quote: "Open both grey taps"}, {in: home/flat.md, quote: "gauge reads 1.3 bar"}, {in: home/flat.md, quote: "hold reset for three seconds"}]}
- {kind: whole, half: b, question: "How do I recover a file I deleted on the server yesterday?",
   answer: [{in: server/restore.md, quote: "use the snapshots:"}, {in: server/restore.md, quote: "zfs list -t snapshot"}, {in: server/restore.md, quote: "Browse to"}, {in: server/restore.md, quote: "Copy the file out"}, {in: server/restore.md, quote: "Open it before celebrating"}]}
- {kind: whole, half: b, question: "Connection details for the carrier drop?",
   answer: [{in: work/environments.md, quote: "| Service | Host | Port | Notes |"}, {in: work/environments.md, quote: "| Carrier drop | sftp-01 | 2222 | keys only |"}]}
- {kind: whole, half: b, question: "What are the tenses of the Greek verb for leave?",
   answer: [{in: greek/verbs.md, quote: "| Meaning | Present | Simple past | Future |"}, {in: greek/verbs.md, quote: "| leave | φεύγω | έφυγα | θα φύγω |"}]}
- {kind: whole, half: b, question: "How much is the train to the airport, and have I paid for it?",
   answer: [{in: trip/costs.md, quote: "| Item | My share | Paid? |"}, {in: trip/costs.md, quote: "| Airport train | £41 | no |"}]}
- {kind: whole, half: b, question: "What did Brindlenet say when I complained?",
   answer: [{in: support/brindlenet-dropouts.md, quote: "corroded joint in the street cabinet"}, {in: support/brindlenet-dropouts.md, quote: "replace it on 15 October"}, {in: support/brindlenet-dropouts.md, quote: "credit of £18"}, {in: support/brindlenet-dropouts.md, quote: "leave your contract without a fee"}]}
- {kind: whole, half: b, question: "What answer did I get about the broken pannier?",
   answer: [{in: support/pannier-warranty.md, quote: "covered for five years"}, {in: support/pannier-warranty.md, quote: "a pair of the reinforced ones"}, {in: support/pannier-warranty.md, quote: "no need to return the bag"}]}
- {kind: whole, half: b, question: "What should a new hire get done in week one?",
   answer: [{in: work/onboarding.md, quote: "By the end of the first week"}, {in: work/onboarding.md, quote: "shipped one small change"}, {in: work/onboarding.md, quote: "shadowed whoever is on call"}, {in: work/onboarding.md, quote: "visited a depot"}, {in: work/onboarding.md, quote: "had lunch with someone from Finance"}]}
- {kind: whole, half: b, question: "Ingredients for that chickpea bake?",
   answer: [{in: session-02, quote: "For four people you need:"}, {in: session-02, quote: "three tins of chickpeas"}, {in: session-02, quote: "two tins of chopped tomatoes"}, {in: session-02, quote: "200 g of feta"}, {in: session-02, quote: "one large onion"}]}
- {kind: whole, half: b, question: "What was the advice for flashcards I always get wrong?",
   answer: [{in: session-06, quote: "Suspend any card you have failed eight times"}, {in: session-06, quote: "rewrite it as a short sentence"}, {in: session-06, quote: "no more than three of those a week"}]}

- {kind: unanswerable, half: b, question: "What's my dog called?"}
- {kind: unanswerable, half: b, question: "What's Biscuit's microchip number?"}
- {kind: unanswerable, half: b, question: "When is Wren's birthday?"}
- {kind: unanswerable, half: b, question: "What's my salary since the promotion?"}
- {kind: unanswerable, half: b, question: "What's my passport number?"}
- {kind: unanswerable, half: b, question: "What time does the flight to Crete take off?"}
- {kind: unanswerable, half: b, question: "Which CPU is in badger?"}
- {kind: unanswerable, half: b, question: "How much did I pay for the bike?"}
- {kind: unanswerable, half: b, question: "What's Desmond's phone number?"}
- {kind: unanswerable, half: b, question: "Which port is Jellyfin listening on?"}
- {kind: unanswerable, half: b, question: "Which town in Greece is Stavros from?"}
- {kind: unanswerable, half: b, question: "When's my one-to-one with Imogen?"}
- {kind: unanswerable, half: b, question: "Which company did Callum go to work for?"}
- {kind: unanswerable, half: b, question: "How much does the Oracle licence cost?"}
- {kind: unanswerable, half: b, question: "Where are we staying in Rethymno?"}
- {kind: unanswerable, half: b, question: "What do I pay each month for my phone plan?"}
