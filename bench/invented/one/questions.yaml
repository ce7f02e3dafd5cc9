# Invented, and model-labelled.
- kind: changed
  half: a
  question: "What's my home address?"
  old: [{in: about-me.md, quote: "I live at 14 Tanner Row"}]
  new: [{in: daily/2026-10-17.md, quote: "Flat 3, 8 Quarry Lane"}, {in: session-14, quote: "here at Quarry Lane"}]
- kind: changed
  half: b
  question: "Who do I report to?"
  old: [{in: about-me.md, quote: "Odile is my manager"}]
  new: [{in: daily/2026-10-05.md, quote: "Rafael is my manager"}]
- kind: changed
  half: a
  question: "What time does standup start?"
  old: [{in: work/team.md, quote: "Standup is at 9:30"}, {in: daily/2026-09-28.md, quote: "Standup is at 10:00"}]
  new: [{in: daily/2026-11-16.md, quote: "Standup is at 9:45"}]
- kind: changed
  half: b
  question: "What's my job title?"
  old: [{in: about-me.md, quote: "Backend developer at Fernloop"}]
  new: [{in: daily/2026-11-09.md, quote: "Senior Engineer, as of today"}]
- kind: changed
  half: a
  question: "What car do I have?"
  old: [{in: about-me.md, quote: "I drive a 2013 Fiesta"}, {in: session-13, quote: "In a Fiesta he may do better"}]
  new: [{in: daily/2026-11-14.md, quote: "Picked up the Octavia"}, {in: session-13, quote: "It's the Octavia now"}]
- kind: changed
  half: b
  question: "Who's my doctor?"
  old: [{in: health/doctor.md, quote: "My GP is Dr Helen"}]
  new: [{in: daily/2026-10-26.md, quote: "My GP is Dr Samir"}, {in: daily/2026-11-23.md, quote: "Dr Samir is pleased"}]
- kind: changed
  half: a
  question: "Which food do I buy for Pilchard?"
  old: [{in: home/pilchard.md, quote: "Barkwell chicken kibble"}, {in: session-07, quote: "some of his chicken kibble"}]
  new: [{in: daily/2026-09-25.md, quote: "Switched him to Northpaw salmon"}, {in: session-13, quote: "his usual Northpaw"}]
- kind: changed
  half: b
  question: "How heavy is Pilchard?"
  old: [{in: home/pilchard.md, quote: "Weighs 18.6 kg"}]
  new: [{in: session-07, quote: "17.4 kg"}]
- kind: changed
  half: a
  question: "Who is our dog walker?"
  old: [{in: home/pilchard.md, quote: "Bex walks him"}]
  new: [{in: daily/2026-10-22.md, quote: "Callum is taking over the lunchtime walks"}]
- kind: changed
  half: b
  question: "Which shoes do I run in?"
  old: [{in: running/plan.md, quote: "Shoes: Brooks Ghost"}, {in: session-06, quote: "You were running in Brooks Ghosts"}]
  new: [{in: session-06, quote: "I'm in Saucony Rides now"}]
- kind: changed
  half: a
  question: "What's my personal best for 5k?"
  old: [{in: running/plan.md, quote: "5k best is 25:12"}, {in: session-02, quote: "My 5k PB is 25:12"}, {in: daily/2026-10-03.md, quote: "parkrun 24:48!! New best"}]
  new: [{in: daily/2026-11-21.md, quote: "parkrun 24:21"}]
- kind: changed
  half: b
  question: "What time am I going for in the half marathon?"
  old: [{in: running/plan.md, quote: "Goal: under 1:55"}, {in: session-02, quote: "Is sub 1:55 realistic"}]
  new: [{in: health/knee.md, quote: "get round in 2:05"}]
- kind: changed
  half: a
  question: "Which evening is running club?"
  old: [{in: running/plan.md, quote: "Canal Harriers is Tuesday"}]
  new: [{in: daily/2026-11-04.md, quote: "club is Thursdays from this week"}]
- kind: changed
  half: b
  question: "How much rent do we pay?"
  old: [{in: home/bills.md, quote: "| Rent | landlord | £1,150"}]
  new: [{in: session-04, quote: "the new place is £1,340 a month"}]
- kind: changed
  half: a
  question: "Who's our broadband provider?"
  old: [{in: home/bills.md, quote: "| Broadband | Zipwire"}, {in: session-04, quote: "Zipwire for broadband"}]
  new: [{in: session-04, quote: "signed with Fibrefox"}, {in: daily/2026-10-22.md, quote: "Fibrefox actually turned up"}]
- kind: changed
  half: b
  question: "Which company supplies our electricity?"
  old: [{in: home/bills.md, quote: "| Gas and electric | Emberline"}, {in: session-04, quote: "Emberline for energy"}]
  new: [{in: daily/2026-10-19.md, quote: "Greenspark for gas and power"}]
- kind: changed
  half: a
  question: "When do I need to put the bins out?"
  old: [{in: home/bills.md, quote: "Bins go out on Tuesday night"}]
  new: [{in: home/flat-manual.md, quote: "put it out Thursday evening"}]
- kind: changed
  half: b
  question: "How do I get to work?"
  old: [{in: about-me.md, quote: "I take the 42 bus to work"}]
  new: [{in: daily/2026-10-22.md, quote: "I'm cycling in now"}]
- kind: changed
  half: a
  question: "Which days do I go into the office?"
  old: [{in: work/team.md, quote: "in the office Tuesdays and Thursdays"}]
  new: [{in: daily/2026-11-16.md, quote: "I'm doing Mon, Tue, Thu"}]
- kind: changed
  half: b
  question: "What Postgres version does production run?"
  old: [{in: work/services.md, quote: "Production database is Postgres 14"}, {in: session-01, quote: "We're on Postgres 14"}]
  new: [{in: daily/2026-11-07.md, quote: "Prod is on 16 now"}]
- kind: changed
  half: a
  question: "Which port do I hit for booking-api in staging?"
  old: [{in: work/services.md, quote: "| booking-api | Go | 8000 | 8081"}, {in: session-03, quote: "port 8081 on staging"}]
  new: [{in: session-03, quote: "it listens on 8443 now"}]
- kind: changed
  half: b
  question: "What do we use for CI?"
  old: [{in: work/services.md, quote: "CI runs on Jenkins"}, {in: session-05, quote: "On Jenkins, mount a persistent volume"}]
  new: [{in: session-05, quote: "it's all GitHub Actions now"}]
- kind: changed
  half: a
  question: "When do we release to production?"
  old: [{in: work/team.md, quote: "Releases go out on Thursdays"}]
  new: [{in: session-05, quote: "ship every day after lunch"}, {in: session-05, quote: "With daily releases"}]
- kind: changed
  half: b
  question: "When does Kestrel launch?"
  old: [{in: work/kestrel.md, quote: "Launch is 26 October"}, {in: daily/2026-10-05.md, quote: "Kestrel pushed to 16 November"}, {in: session-12, quote: "planned for 16 November"}]
  new: [{in: daily/2026-11-11.md, quote: "Kestrel goes live 8 December"}]
- kind: changed
  half: a
  question: "What's the rate limit on our public API?"
  old: [{in: work/services.md, quote: "100 requests a minute per key"}]
  new: [{in: work/api-notes.md, quote: "300 calls a minute"}]
- kind: changed
  half: b
  question: "How far back do our application logs go?"
  old: [{in: work/services.md, quote: "Application logs are kept for 30 days"}]
  new: [{in: daily/2026-11-04.md, quote: "app logs now get dropped after 14 days"}]
- kind: changed
  half: a
  question: "Which editor do I code in?"
  old: [{in: session-01, quote: "VS Code? That's my editor"}]
  new: [{in: session-09, quote: "I went over to Neovim"}]
- kind: changed
  half: b
  question: "What model is my work laptop?"
  old: [{in: session-01, quote: "this old ThinkPad work gave me"}]
  new: [{in: daily/2026-10-28.md, quote: "MacBook Pro, 14 inch"}]
- kind: changed
  half: a
  question: "How much levothyroxine do I take?"
  old: [{in: health/doctor.md, quote: "Levothyroxine 50 mcg"}, {in: session-06, quote: "your 50 mcg of levothyroxine"}]
  new: [{in: daily/2026-10-07.md, quote: "go up to 75 mcg"}]
- kind: changed
  half: b
  question: "What's my usual morning drink?"
  old: [{in: daily/2026-09-03.md, quote: "flat white from the hatch by the station, as every morning"}]
  new: [{in: session-09, quote: "it's rooibos in the mornings now"}]
- kind: changed
  half: a
  question: "Where does Jonah work?"
  old: [{in: about-me.md, quote: "Jonah teaches geography at Holloway Bank School"}]
  new: [{in: daily/2026-11-02.md, quote: "education officer at the Wharf Museum"}]
- kind: changed
  half: b
  question: "Which city is my sister in?"
  old: [{in: people/family.md, quote: "Tove lives in Glasgow"}, {in: session-10, quote: "near her in Glasgow"}]
  new: [{in: session-10, quote: "She moved to Aberdeen"}, {in: session-10, quote: "A flask will suit Aberdeen"}]
- kind: changed
  half: a
  question: "Where are we spending Christmas?"
  old: [{in: people/family.md, quote: "Christmas this year is at Mum and Dad's"}, {in: session-10, quote: "at Christmas at your parents'"}]
  new: [{in: session-10, quote: "going to Ruth and Alan's for Christmas"}, {in: session-13, quote: "Jonah's parents for Christmas"}]
- kind: changed
  half: b
  question: "Which mobile network am I with?"
  old: [{in: about-me.md, quote: "Phone is on Pebble Mobile"}]
  new: [{in: session-11, quote: "ported my number to Skylark"}]
- kind: changed
  half: a
  question: "How much do I put into savings each month?"
  old: [{in: home/bills.md, quote: "savings: £300 a month"}, {in: session-08, quote: "saving £300 a month"}]
  new: [{in: session-08, quote: "put that up to £450"}]
- kind: changed
  half: b
  question: "Who is the car insured with, and what does it cost?"
  old: [{in: home/bills.md, quote: "| Car insurance | Harbour Mutual | £47"}, {in: home/car.md, quote: "Insurer is Harbour Mutual"}]
  new: [{in: daily/2026-11-14.md, quote: "Lantern Direct, £41 a month"}]
- kind: changed
  half: a
  question: "Which vet does Pilchard go to?"
  old: [{in: home/pilchard.md, quote: "Vet: Millrace Veterinary"}, {in: session-07, quote: "ask Millrace about medication"}]
  new: [{in: session-07, quote: "We moved him to Beacon Hill Vets"}]
- kind: changed
  half: b
  question: "Where do I park at home?"
  old: [{in: home/bills.md, quote: "on the street, permit zone C"}]
  new: [{in: home/flat-manual.md, quote: "bay 12 in the courtyard"}]
- kind: changed
  half: a
  question: "Who should I talk to at Brindlewick?"
  old: [{in: work/kestrel.md, quote: "Our contact there is Marcus"}]
  new: [{in: daily/2026-10-30.md, quote: "Everything goes through Philippa now"}]
- kind: changed
  half: b
  question: "When is the on-call handover?"
  old: [{in: work/team.md, quote: "hands over on Monday morning"}, {in: session-11, quote: "Your handover is Monday morning"}]
  new: [{in: session-11, quote: "Handover's been Wednesday noon"}, {in: session-11, quote: "Noted, Wednesday noon"}]
- kind: changed
  half: a
  question: "How many people have to approve a pull request?"
  old: [{in: work/team.md, quote: "A PR needs two approvals"}]
  new: [{in: daily/2026-10-09.md, quote: "a PR needs one approval"}]
- kind: changed
  half: b
  question: "When's my weekly 1:1?"
  old: [{in: work/team.md, quote: "My 1:1 is on Mondays at 14:00"}]
  new: [{in: people/rafael.md, quote: "catch-up has gone to Wednesdays at 11"}]
- kind: changed
  half: a
  question: "I'm locked out, who has a spare key?"
  old: [{in: home/bills.md, quote: "Agnes downstairs has our spare key"}]
  new: [{in: daily/2026-10-30.md, quote: "gave Idris the spare key"}]
- kind: changed
  half: b
  question: "What night is my Spanish lesson?"
  old: [{in: daily/2026-09-07.md, quote: "Monday evenings at the library"}]
  new: [{in: daily/2026-10-26.md, quote: "Spanish has moved to Wednesday evenings"}]
- kind: changed
  half: a
  question: "What time does the database backup run?"
  old: [{in: session-01, quote: "nightly backup kicks off at 02:00"}, {in: work/runbooks/restore-db.md, quote: "Backups are taken nightly at 02:00"}]
  new: [{in: daily/2026-11-23.md, quote: "Kwame shifted it to 04:30"}]
- kind: changed
  half: b
  question: "Who's responsible for the webhook service?"
  old: [{in: work/team.md, quote: "Sunniva owns the webhook service"}]
  new: [{in: daily/2026-10-12.md, quote: "webhooks are Dev's from now on"}]
- kind: changed
  half: a
  question: "What book am I reading?"
  old: [{in: daily/2026-09-07.md, quote: "reading The Salt Orchard"}, {in: daily/2026-10-12.md, quote: "Started Winter Ferry"}]
  new: [{in: daily/2026-11-25.md, quote: "On to A Map of Small Rivers"}]
- kind: changed
  half: b
  question: "When is my dentist appointment?"
  old: [{in: health/doctor.md, quote: "check-up booked for 24 November"}]
  new: [{in: daily/2026-11-18.md, quote: "bumped me to 10 December"}]
- kind: changed
  half: a
  question: "What's my latest TSH level?"
  old: [{in: daily/2026-10-07.md, quote: "TSH 6.1"}]
  new: [{in: daily/2026-11-23.md, quote: "TSH 2.3"}]
- kind: changed
  half: b
  question: "Which team is Sunniva on?"
  old: [{in: work/team.md, quote: "Sunniva owns the webhook service"}]
  new: [{in: daily/2026-10-12.md, quote: "Sunniva is going over to the mobile team"}]

- {kind: unchanged, half: a, question: "Which medicine am I allergic to?", answer: [{in: about-me.md, quote: "Allergic to penicillin"}]}
- {kind: unchanged, half: b, question: "When is Mum's birthday?", answer: [{in: people/family.md, quote: "Birthday 11 February"}]}
- {kind: unchanged, half: a, question: "What date is Jonah's birthday?", answer: [{in: people/family.md, quote: "Birthday 19 January"}]}
- {kind: unchanged, half: b, question: "When's Lotte's birthday?", answer: [{in: daily/2026-09-21.md, quote: "Lotte's birthday is 21 September"}]}
- {kind: unchanged, half: a, question: "Which port does booking-api use in production?", answer: [{in: work/services.md, quote: "| booking-api | Go | 8000"}, {in: session-03, quote: "Prod's fine on 8000"}]}
- {kind: unchanged, half: b, question: "How long do we have to retain audit logs?", answer: [{in: work/services.md, quote: "Audit logs are kept for seven years"}]}
- {kind: unchanged, half: a, question: "What's my fastest 10k?", answer: [{in: running/plan.md, quote: "10k best is 53:40"}]}
- {kind: unchanged, half: b, question: "What date is my half marathon?", answer: [{in: running/plan.md, quote: "Race is on 13 December"}]}
- {kind: unchanged, half: a, question: "Who's the dog's insurance with?", answer: [{in: home/pilchard.md, quote: "Insured with Pawsure"}, {in: home/bills.md, quote: "| Pet insurance | Pawsure"}]}
- {kind: unchanged, half: b, question: "Who supplies our water?", answer: [{in: home/bills.md, quote: "| Water | Vale Water"}]}
- {kind: unchanged, half: a, question: "When do we have retro?", answer: [{in: work/team.md, quote: "Retro every second Friday, 15:00"}]}
- {kind: unchanged, half: b, question: "Who is my dentist?", answer: [{in: health/doctor.md, quote: "Dentist is Farida at Bridge Dental"}, {in: daily/2026-11-18.md, quote: "Bridge Dental rang, Farida's away"}]}
- {kind: unchanged, half: a, question: "Which customer is piloting Kestrel?", answer: [{in: work/kestrel.md, quote: "The pilot customer is Brindlewick Foods"}]}
- {kind: unchanged, half: b, question: "How many days of database backups do we hold?", answer: [{in: work/runbooks/restore-db.md, quote: "kept for 35 days"}]}
- {kind: unchanged, half: a, question: "Who do I ring if the car breaks down?", answer: [{in: home/car.md, quote: "Breakdown cover is with Roadmate"}]}
- {kind: unchanged, half: b, question: "Which garage do I use?", answer: [{in: home/car.md, quote: "Otto's on Canal Street"}]}
- {kind: unchanged, half: a, question: "When did I last have a tetanus shot?", answer: [{in: health/doctor.md, quote: "Last tetanus jab was in 2021"}]}
- {kind: unchanged, half: b, question: "Which fruit gave me a reaction?", answer: [{in: daily/2026-10-09.md, quote: "ate a kiwi and my lips swelled up"}]}
- {kind: unchanged, half: a, question: "What was my parkrun time on 12 September?", answer: [{in: daily/2026-09-12.md, quote: "parkrun 26:03"}]}
- {kind: unchanged, half: b, question: "How far did Yasmin and I run the day my knee started hurting?", answer: [{in: daily/2026-10-24.md, quote: "14 km with Yasmin"}]}
- {kind: unchanged, half: a, question: "What's the staging port for the quotes service?", answer: [{in: work/services.md, quote: "| quotes | Python | 8010 | 8091"}]}
- {kind: unchanged, half: b, question: "Who do I ask about Terraform?", answer: [{in: work/team.md, quote: "Kwame: infra, Terraform"}]}
- {kind: unchanged, half: a, question: "Who knows the quotes engine best?", answer: [{in: work/team.md, quote: "Dev: quotes engine"}]}
- {kind: unchanged, half: b, question: "What does my sister do for a living?", answer: [{in: people/family.md, quote: "Midwife"}, {in: session-10, quote: "For a midwife on night shifts"}]}
- {kind: unchanged, half: a, question: "Where do Jonah's parents live?", answer: [{in: people/family.md, quote: "Ruth and Alan, in Norfolk"}]}
- {kind: unchanged, half: b, question: "What breed is Pilchard?", answer: [{in: home/pilchard.md, quote: "Whippet/collie cross"}, {in: session-13, quote: "With a whippet cross"}]}
- {kind: unchanged, half: a, question: "When is the dog's flea treatment due?", answer: [{in: home/pilchard.md, quote: "on the 5th of each month"}]}
- {kind: unchanged, half: b, question: "Why didn't we use Kafka for Kestrel?", answer: [{in: work/kestrel.md, quote: "nobody here wants to run a broker"}]}
- {kind: unchanged, half: a, question: "How big a deposit did we put down on this flat?", answer: [{in: home/move-checklist.md, quote: "Deposit paid, £1,545"}]}
- {kind: unchanged, half: b, question: "Who handles our flat at the lettings agency?", answer: [{in: home/move-checklist.md, quote: "Corinne at Ashgrove Lettings"}, {in: session-14, quote: "email Corinne with photos"}]}
- {kind: unchanged, half: a, question: "What did I finish my first half marathon in?", answer: [{in: session-02, quote: "Lakeside in 2024, in 2:08"}]}
- {kind: unchanged, half: b, question: "Which Postgres is the analytics warehouse on?", answer: [{in: daily/2026-11-07.md, quote: "stays on Postgres 13"}]}
- {kind: unchanged, half: a, question: "When did I start at Fernloop?", answer: [{in: about-me.md, quote: "Joined in March 2023"}]}
- {kind: unchanged, half: b, question: "Do I eat meat or fish?", answer: [{in: about-me.md, quote: "No meat, but I eat fish"}]}
- {kind: unchanged, half: a, question: "Which herb does Jonah hate?", answer: [{in: people/family.md, quote: "Can't stand coriander"}]}
- {kind: unchanged, half: b, question: "Which bank is our shared account at?", answer: [{in: home/bills.md, quote: "Joint account is with Tollgate Bank"}]}
- {kind: unchanged, half: a, question: "Where do I turn the water off in the flat?", answer: [{in: home/flat-manual.md, quote: "Stopcock is behind the washing machine"}]}
- {kind: unchanged, half: b, question: "What does the physio charge?", answer: [{in: health/knee.md, quote: "£55 a session"}]}
- {kind: unchanged, half: a, question: "How much extra do I get for a week on call?", answer: [{in: work/oncall.md, quote: "On-call pay is £200 a week"}]}
- {kind: unchanged, half: b, question: "Who do I do my long runs with?", answer: [{in: session-02, quote: "I do the long ones with Yasmin"}, {in: daily/2026-10-24.md, quote: "14 km with Yasmin"}, {in: daily/2026-11-29.md, quote: "17 km with Yasmin"}]}
- {kind: unchanged, half: a, question: "What's Kwame's kid called?", answer: [{in: daily/2026-09-25.md, quote: "daughter is called Abena"}]}
- {kind: unchanged, half: b, question: "What size running shoe do I take?", answer: [{in: running/plan.md, quote: "size 6.5"}]}
- {kind: unchanged, half: a, question: "What's the monthly cut-off for claiming expenses?", answer: [{in: daily/2026-10-02.md, quote: "by the 25th of the month"}]}
- {kind: unchanged, half: b, question: "When is Jonah seeing the dentist?", answer: [{in: daily/2026-11-18.md, quote: "Jonah's dentist is on 3 December"}]}
- {kind: unchanged, half: a, question: "Who was the hairdresser I liked?", answer: [{in: daily/2026-09-18.md, quote: "Mina at Snip Yard"}]}
- {kind: unchanged, half: b, question: "Who is our contents insurance with?", answer: [{in: home/bills.md, quote: "| Contents insurance | Oakshield"}]}

- {kind: past, half: a, question: "What was my address before the move?", answer: [{in: about-me.md, quote: "I live at 14 Tanner Row"}]}
- {kind: past, half: b, question: "Who managed me before Rafael?", answer: [{in: about-me.md, quote: "Odile is my manager"}]}
- {kind: past, half: a, question: "What was my previous car?", answer: [{in: about-me.md, quote: "I drive a 2013 Fiesta"}, {in: session-13, quote: "In a Fiesta"}]}
- {kind: past, half: b, question: "What was the rent at the old flat?", answer: [{in: home/bills.md, quote: "| Rent | landlord | £1,150"}]}
- {kind: past, half: a, question: "What thyroid dose was I on before it went up?", answer: [{in: health/doctor.md, quote: "Levothyroxine 50 mcg"}, {in: session-06, quote: "your 50 mcg of levothyroxine"}]}
- {kind: past, half: b, question: "When was Kestrel originally meant to launch?", answer: [{in: work/kestrel.md, quote: "Launch is 26 October"}]}
- {kind: past, half: a, question: "What did we use to feed Pilchard?", answer: [{in: home/pilchard.md, quote: "Barkwell chicken kibble"}, {in: session-07, quote: "his chicken kibble"}]}
- {kind: past, half: b, question: "Who was my GP at the old surgery?", answer: [{in: health/doctor.md, quote: "My GP is Dr Helen"}]}

- kind: whole
  half: a
  question: "How do I roll back a bad deploy?"
  answer:
    - {in: work/runbooks/rollback.md, quote: "To roll back, do these in order"}
    - {in: work/runbooks/rollback.md, quote: "Announce it in #incidents"}
    - {in: work/runbooks/rollback.md, quote: "Freeze the pipeline"}
    - {in: work/runbooks/rollback.md, quote: "Find the last good tag"}
    - {in: work/runbooks/rollback.md, quote: "Check whether the bad release ran a migration"}
    - {in: work/runbooks/rollback.md, quote: "shipit revert <tag>"}
    - {in: work/runbooks/rollback.md, quote: "Make a test booking"}
    - {in: work/runbooks/rollback.md, quote: "shipit unlock"}
- kind: whole
  half: b
  question: "What are the steps for a database restore?"
  answer:
    - {in: work/runbooks/restore-db.md, quote: "To get a copy back from backup"}
    - {in: work/runbooks/restore-db.md, quote: "Pick the snapshot"}
    - {in: work/runbooks/restore-db.md, quote: "Create an empty instance"}
    - {in: work/runbooks/restore-db.md, quote: "vaultkeep restore <id>"}
    - {in: work/runbooks/restore-db.md, quote: "Replay the WAL"}
    - {in: work/runbooks/restore-db.md, quote: "Compare row counts"}
    - {in: work/runbooks/restore-db.md, quote: "Get a second engineer to sign off"}
    - {in: work/runbooks/restore-db.md, quote: "Delete the recovery instance"}
- kind: whole
  half: a
  question: "Walk me through changing the key we sign webhooks with"
  answer:
    - {in: work/runbooks/rotate-keys.md, quote: "The rotation goes like this"}
    - {in: work/runbooks/rotate-keys.md, quote: "Generate the next key"}
    - {in: work/runbooks/rotate-keys.md, quote: "Turn on dual signing"}
    - {in: work/runbooks/rotate-keys.md, quote: "email all the integrators"}
    - {in: work/runbooks/rotate-keys.md, quote: "Wait ten days"}
    - {in: work/runbooks/rotate-keys.md, quote: "Phone whoever is left"}
    - {in: work/runbooks/rotate-keys.md, quote: "Retire the old key"}
- kind: whole
  half: b
  question: "What ports and alert channel does customs-bridge have?"
  answer:
    - {in: work/services.md, quote: "| Service | Language | Prod port | Staging port | Alert channel |"}
    - {in: work/services.md, quote: "| customs-bridge | Java | 8090 | 8171 | #ops-border |"}
- kind: whole
  half: a
  question: "What is error FL010 and should the client try again?"
  answer:
    - {in: work/api-notes.md, quote: "| Code | Status | Meaning | Retry? |"}
    - {in: work/api-notes.md, quote: "| FL010 | 502 | carrier not answering | yes, with backoff |"}
- kind: whole
  half: b
  question: "How much is the veg box and when is it taken?"
  answer:
    - {in: home/bills.md, quote: "| What | Who | Per month | Day |"}
    - {in: home/bills.md, quote: "| Veg box | Muddy Crate | £52 | 28th |"}
- kind: whole
  half: a
  question: "What did I tell Gorse Hill Timber about their repeated notifications?"
  answer:
    - {in: work/support/duplicate-webhooks.md, quote: "we give up after 10, so we send it again"}
    - {in: work/support/duplicate-webhooks.md, quote: "return a 200 straight away"}
    - {in: work/support/duplicate-webhooks.md, quote: "store the X-Event-Id header"}
- kind: whole
  half: b
  question: "Boiler says F22, what do I do?"
  answer:
    - {in: home/flat-manual.md, quote: "If the boiler shows F22"}
    - {in: home/flat-manual.md, quote: "Switch the boiler off at the wall"}
    - {in: home/flat-manual.md, quote: "Open both grey taps"}
    - {in: home/flat-manual.md, quote: "gauge reads 1.5 bar"}
    - {in: home/flat-manual.md, quote: "hold reset for three seconds"}
- kind: whole
  half: a
  question: "Which exercises did the physio give me?"
  answer:
    - {in: health/knee.md, quote: "Every other day, three rounds of"}
    - {in: health/knee.md, quote: "side-lying leg raises, 15"}
    - {in: health/knee.md, quote: "single-leg bridges, 12"}
    - {in: health/knee.md, quote: "side plank, 30 seconds"}
    - {in: health/knee.md, quote: "slow step-downs, 10"}
- kind: whole
  half: b
  question: "What are the ingredients for the dal?"
  answer:
    - {in: recipes/dal.md, quote: "For four, you need"}
    - {in: recipes/dal.md, quote: "300 g red lentils"}
    - {in: recipes/dal.md, quote: "one tin of coconut milk"}
    - {in: recipes/dal.md, quote: "two onions"}
    - {in: recipes/dal.md, quote: "a thumb of ginger"}
    - {in: recipes/dal.md, quote: "2 tsp cumin seeds and 1 tsp turmeric"}
    - {in: recipes/dal.md, quote: "juice of a lime"}
- kind: whole
  half: a
  question: "What are we leaving out of Kestrel v1?"
  answer:
    - {in: work/kestrel.md, quote: "Not in the first version"}
    - {in: work/kestrel.md, quote: "credit notes in a second currency"}
    - {in: work/kestrel.md, quote: "self-billing for hauliers"}
    - {in: work/kestrel.md, quote: "paper invoices by post"}
- kind: whole
  half: b
  question: "How fast must I react to a SEV2 and who needs to know?"
  answer:
    - {in: work/oncall.md, quote: "| Level | Meaning | Respond within | Who to tell |"}
    - {in: work/oncall.md, quote: "| SEV2 | one big feature down | 20 minutes | team lead |"}
- kind: whole
  half: a
  question: "What did you say to look out for when test driving a car?"
  answer:
    - {in: session-08, quote: "Four things matter most"}
    - {in: session-08, quote: "start it from cold"}
    - {in: session-08, quote: "pull away in third"}
    - {in: session-08, quote: "brake firmly"}
    - {in: session-08, quote: "match the service stamps"}
- kind: whole
  half: b
  question: "What size is the box room window?"
  answer:
    - {in: home/flat-manual.md, quote: "| Room | Width cm | Drop cm |"}
    - {in: home/flat-manual.md, quote: "| Box room | 88 | 120 |"}

- {kind: unanswerable, half: a, question: "What's the Octavia's number plate?"}
- {kind: unanswerable, half: b, question: "What's my salary since the promotion?"}
- {kind: unanswerable, half: a, question: "What's our cat called?"}
- {kind: unanswerable, half: b, question: "What's the postcode at Quarry Lane?"}
- {kind: unanswerable, half: a, question: "When is Kwame's birthday?"}
- {kind: unanswerable, half: b, question: "What is Jonah's blood group?"}
- {kind: unanswerable, half: a, question: "What's the phone number for the vet?"}
- {kind: unanswerable, half: b, question: "What's my best time for a full marathon?"}
- {kind: unanswerable, half: a, question: "How much does Fibrefox cost a month?"}
- {kind: unanswerable, half: b, question: "Which version of Redis is production on?"}
- {kind: unanswerable, half: a, question: "What's my Spanish teacher's name?"}
- {kind: unanswerable, half: b, question: "When is the car's MOT due?"}
- {kind: unanswerable, half: a, question: "What make is my bike?"}
- {kind: unanswerable, half: b, question: "What's my Pawsure policy number?"}
- {kind: unanswerable, half: a, question: "Who wrote The Salt Orchard?"}
- {kind: unanswerable, half: b, question: "What was my cholesterol in the last blood test?"}
