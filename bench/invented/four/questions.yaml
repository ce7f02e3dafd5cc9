# Invented, and model-labelled.
- kind: changed
  half: a
  question: "Who's my boss?"
  old:
    - {in: about-me.md, quote: "Renata is my manager"}
    - {in: people/renata.md, quote: "My manager. Used to be a network engineer"}
  new:
    - {in: daily/2026-10-12.md, quote: "our team reports to Colin"}
    - {in: memories/manager.md, quote: "Colin is my manager"}
- kind: changed
  half: a
  question: "What's my home address?"
  old:
    - {in: about-me.md, quote: "I live at 418 Alder Row, apartment 2B"}
  new:
    - {in: daily/2026-10-24.md, quote: "77 Tamarack Court, unit 5"}
- kind: changed
  half: a
  question: "How much is my rent?"
  old:
    - {in: home/apartment.md, quote: "Rent is $1,425"}
    - {in: session-02, quote: "I pay $1,425 now"}
  new:
    - {in: home/new-place.md, quote: "$1,690 a month"}
- kind: changed
  half: a
  question: "What's my landlord's name?"
  old:
    - {in: home/apartment.md, quote: "Landlord is Vernon"}
  new:
    - {in: home/new-place.md, quote: "my landlord is Odette"}
- kind: changed
  half: a
  question: "Which night do I put the trash out?"
  old:
    - {in: home/apartment.md, quote: "Trash goes out Tuesday night"}
  new:
    - {in: home/new-place.md, quote: "Bins go to the curb Sunday night"}
- kind: changed
  half: a
  question: "I tripped a breaker, where's the panel?"
  old:
    - {in: home/apartment.md, quote: "Breaker panel is behind the bedroom door"}
  new:
    - {in: home/new-place.md, quote: "Electrical panel is in the laundry closet"}
- kind: changed
  half: a
  question: "Which gym do I belong to?"
  old:
    - {in: daily/2026-09-03.md, quote: "push day at Ironleaf Fitness"}
    - {in: money/subscriptions.md, quote: "| Gym | Ironleaf Fitness |"}
    - {in: fitness/lifting.md, quote: "I train at Ironleaf Fitness"}
  new:
    - {in: daily/2026-10-29.md, quote: "Signed up at Foundry Nine"}
    - {in: daily/2026-11-09.md, quote: "pull day at Foundry Nine"}
- kind: changed
  half: a
  question: "Who is my primary care doctor?"
  old:
    - {in: health/medical.md, quote: "Primary care is Dr. Anand"}
    - {in: session-03, quote: "I see Dr. Anand next week"}
  new:
    - {in: daily/2026-11-16.md, quote: "Dr. Miriam, who is my regular doctor from here on"}
- kind: changed
  half: a
  question: "What pharmacy do I use?"
  old:
    - {in: health/medical.md, quote: "Prescriptions get filled at Marlow Drug"}
  new:
    - {in: daily/2026-11-16.md, quote: "She sent the refill to Tolliver Pharmacy"}
- kind: changed
  half: a
  question: "What dose of lisinopril do I take?"
  old:
    - {in: health/medical.md, quote: "Lisinopril 10 mg"}
    - {in: session-03, quote: "I'm on 10 mg of lisinopril"}
  new:
    - {in: daily/2026-10-05.md, quote: "doubled the lisinopril, so 20 mg a day"}
    - {in: session-12, quote: "Still on the 20 mg of lisinopril"}
- kind: changed
  half: a
  question: "When is my dentist appointment?"
  old:
    - {in: health/medical.md, quote: "Next dental cleaning is December 3 at 8am"}
  new:
    - {in: daily/2026-11-13.md, quote: "my cleaning is December 15 at 3pm"}
- kind: changed
  half: a
  question: "Who do I have listed as my emergency contact?"
  old:
    - {in: health/medical.md, quote: "Emergency contact on all the forms is Mom"}
  new:
    - {in: session-08, quote: "put Tess down as the person to call"}
- kind: changed
  half: a
  question: "Which package manager does portico use?"
  old:
    - {in: work/dev-setup.md, quote: "Package manager: yarn"}
    - {in: session-01, quote: "We install with yarn"}
    - {in: daily/2026-09-28.md, quote: "portico installs with pnpm"}
    - {in: session-06, quote: "pnpm vitest run"}
    - {in: session-14, quote: "Install dependencies with pnpm"}
  new:
    - {in: session-14, quote: "switched the installs over to Bun"}
    - {in: session-14, quote: "Install with Bun"}
- kind: changed
  half: a
  question: "What's the test runner in portico?"
  old:
    - {in: work/dev-setup.md, quote: "Tests run with Jest"}
    - {in: session-01, quote: "It's Jest, roughly 900 tests"}
    - {in: session-01, quote: "Jest sees all the cores of the host"}
    - {in: session-06, quote: "In Jest, which portico uses"}
  new:
    - {in: session-06, quote: "we finished porting the suite to Vitest"}
    - {in: session-06, quote: "Vitest hoists too"}
    - {in: session-06, quote: "vitest run src/shipments/table.test.ts"}
    - {in: session-14, quote: "run the tests with Vitest"}
    - {in: session-14, quote: "test with Vitest"}
- kind: changed
  half: a
  question: "What tool handles opskit's Python dependencies?"
  old:
    - {in: work/dev-setup.md, quote: "Dependencies are managed with Poetry"}
    - {in: session-04, quote: "Since opskit uses Poetry"}
  new:
    - {in: session-04, quote: "it's all uv now"}
    - {in: session-04, quote: "uv sync --frozen"}
- kind: changed
  half: a
  question: "What time is standup?"
  old:
    - {in: daily/2026-09-01.md, quote: "Standup is at 9:30"}
    - {in: daily/2026-09-25.md, quote: "standup is at 10:00"}
    - {in: daily/2026-10-06.md, quote: "the 10:00 standup"}
  new:
    - {in: memories/standup.md, quote: "Standup is at 9:45"}
- kind: changed
  half: a
  question: "What day is the on-call handoff?"
  old:
    - {in: work/oncall.md, quote: "Handoff is Monday at 11am"}
    - {in: daily/2026-09-14.md, quote: "at the Monday handoff"}
  new:
    - {in: daily/2026-10-19.md, quote: "the pager changes hands on Wednesdays"}
- kind: changed
  half: a
  question: "Which paging service do we use?"
  old:
    - {in: work/oncall.md, quote: "Pages come through Klaxonly"}
    - {in: daily/2026-09-15.md, quote: "Klaxonly woke me at 3:12"}
    - {in: session-07, quote: "In Klaxonly you can group"}
  new:
    - {in: session-07, quote: "we've been on Wakeline since last week"}
- kind: changed
  half: a
  question: "What channel do I go to during an incident?"
  old:
    - {in: work/oncall.md, quote: "Incidents are coordinated in #ops-fire"}
    - {in: daily/2026-10-08.md, quote: "all hands in #ops-fire"}
  new:
    - {in: daily/2026-11-04.md, quote: "Incident channel is now #inc-command"}
- kind: changed
  half: a
  question: "What port is staging ledger on?"
  old:
    - {in: work/services.md, quote: "| ledger | Hollis | Java | 8081 |"}
  new:
    - {in: daily/2026-10-05.md, quote: "ledger in staging now listens on 8443"}
- kind: changed
  half: a
  question: "Who owns rate-quote?"
  old:
    - {in: work/services.md, quote: "| rate-quote | Omar |"}
    - {in: daily/2026-09-21.md, quote: "Omar walked me through how rate-quote caches fuel surcharges, since it's his service"}
  new:
    - {in: daily/2026-10-14.md, quote: "Yuki is taking over rate-quote"}
- kind: changed
  half: a
  question: "Which Postgres version is manifest-db running?"
  old:
    - {in: runbooks/manifest-db-failover.md, quote: "manifest-db runs Postgres 14"}
  new:
    - {in: daily/2026-11-07.md, quote: "manifest-db is on Postgres 16"}
- kind: changed
  half: a
  question: "When does the manifest-db backup kick off each night?"
  old:
    - {in: runbooks/manifest-db-failover.md, quote: "The nightly backup starts at 02:00 UTC"}
  new:
    - {in: daily/2026-10-19.md, quote: "nightly backup to 04:30 UTC"}
- kind: changed
  half: a
  question: "What Kubernetes version is prod on?"
  old:
    - {in: daily/2026-09-02.md, quote: "Prod clusters are on Kubernetes 1.31"}
    - {in: daily/2026-09-30.md, quote: "prod is on 1.32"}
  new:
    - {in: daily/2026-11-18.md, quote: "Rolled production to Kubernetes 1.33"}
- kind: changed
  half: a
  question: "How far back do our application logs go?"
  old:
    - {in: daily/2026-09-08.md, quote: "how long we keep application logs. 30 days"}
  new:
    - {in: daily/2026-10-01.md, quote: "Cut application log retention to 14 days"}
- kind: changed
  half: a
  question: "What's the uptime target for tracking-api?"
  old:
    - {in: runbooks/deploy-tracking-api.md, quote: "The availability SLO for tracking-api is 99.9%"}
  new:
    - {in: session-07, quote: "tightening tracking-api to 99.95%"}
- kind: changed
  half: a
  question: "How much traffic does the tracking-api canary get?"
  old:
    - {in: runbooks/deploy-tracking-api.md, quote: "sends 5% of traffic to the new version"}
  new:
    - {in: daily/2026-11-11.md, quote: "raised the tracking-api canary to 10% of traffic"}
- kind: changed
  half: a
  question: "What CI system runs our builds?"
  old:
    - {in: runbooks/deploy-tracking-api.md, quote: "Builds run on Jenkins"}
    - {in: session-01, quote: "takes 11 minutes on Jenkins"}
  new:
    - {in: daily/2026-10-21.md, quote: "Every build is on GitHub Actions"}
- kind: changed
  half: a
  question: "Which infrastructure-as-code tool is the infra repo on?"
  old:
    - {in: work/dev-setup.md, quote: "We provision everything with Terraform"}
    - {in: session-09, quote: "your infra repo is on Terraform"}
  new:
    - {in: session-09, quote: "It's OpenTofu since the start of the month"}
- kind: changed
  half: a
  question: "Which editor do I code in?"
  old:
    - {in: work/dev-setup.md, quote: "My editor is VS Code"}
  new:
    - {in: session-06, quote: "I'm doing this in Neovim"}
- kind: changed
  half: a
  question: "What kind of laptop do I have for work?"
  old:
    - {in: work/dev-setup.md, quote: "Work laptop is a ThinkPad T14"}
  new:
    - {in: daily/2026-11-09.md, quote: "IT swapped my laptop for a MacBook Pro"}
- kind: changed
  half: a
  question: "When do we cut over for Heron?"
  old:
    - {in: projects/queue-migration.md, quote: "Cutover is planned for November 10"}
    - {in: daily/2026-10-14.md, quote: "Pushed the Heron cutover to December 2"}
    - {in: session-11, quote: "On December 2 we will switch shipment events"}
  new:
    - {in: session-11, quote: "we go on December 9"}
    - {in: session-11, quote: "I'll use December 9"}
- kind: changed
  half: a
  question: "When does the holiday deploy freeze begin?"
  old:
    - {in: daily/2026-09-11.md, quote: "deploy freeze starts December 14"}
  new:
    - {in: session-11, quote: "pulled the start of the freeze forward to December 11"}
- kind: changed
  half: a
  question: "What's my job title?"
  old:
    - {in: about-me.md, quote: "as an SRE II"}
  new:
    - {in: daily/2026-11-20.md, quote: "I'm a Senior SRE"}
- kind: changed
  half: a
  question: "Which days do I go in to the office?"
  old:
    - {in: about-me.md, quote: "In the office Tuesdays and Thursdays"}
  new:
    - {in: daily/2026-11-02.md, quote: "in-person days are Monday and Wednesday"}
- kind: changed
  half: a
  question: "When is my 1:1 with my manager?"
  old:
    - {in: people/renata.md, quote: "Our 1:1 is Thursdays at 2pm"}
  new:
    - {in: people/colin.md, quote: "We meet one on one Tuesdays at 11:30"}
- kind: changed
  half: a
  question: "What floor is my desk on?"
  old:
    - {in: daily/2026-09-03.md, quote: "My desk is on the 3rd floor"}
  new:
    - {in: daily/2026-10-29.md, quote: "I sit on the 5th floor now"}
- kind: changed
  half: a
  question: "How do I get to work?"
  old:
    - {in: about-me.md, quote: "I take the number 2 bus to work"}
    - {in: daily/2026-09-17.md, quote: "The number 2 bus was 20 minutes late again"}
  new:
    - {in: daily/2026-10-27.md, quote: "Biked to the office, 18 minutes on the trail. That's my commute from now on"}
- kind: changed
  half: a
  question: "What car do I have?"
  old:
    - {in: about-me.md, quote: "I drive a 2013 Civic"}
    - {in: daily/2026-09-19.md, quote: "Oil change on the Civic"}
  new:
    - {in: daily/2026-10-10.md, quote: "drove home in a 2020 Subaru Outback"}
    - {in: daily/2026-11-25.md, quote: "Loaded the chairs in the Outback"}
- kind: changed
  half: a
  question: "What do I drink in the morning?"
  old:
    - {in: about-me.md, quote: "Mornings start with a big black coffee"}
    - {in: session-03, quote: "right after my morning coffee"}
    - {in: session-12, quote: "You start the day with a big black coffee"}
  new:
    - {in: session-12, quote: "one mug of green tea in the morning"}
- kind: changed
  half: a
  question: "Who's my cell carrier and what does the plan cost?"
  old:
    - {in: money/subscriptions.md, quote: "| Phone | Brightwire Mobile | $65/mo |"}
  new:
    - {in: daily/2026-11-05.md, quote: "Ported my number to Pinecrest Wireless, $30 a month"}
- kind: changed
  half: a
  question: "Who is my internet provider?"
  old:
    - {in: money/subscriptions.md, quote: "| Internet | Corvane Cable |"}
    - {in: session-02, quote: "dump Corvane Cable, my internet drops"}
  new:
    - {in: daily/2026-10-26.md, quote: "Installer from Glimmerline Fiber"}
- kind: changed
  half: a
  question: "Which music streaming service am I on?"
  old:
    - {in: money/subscriptions.md, quote: "| Music | Tunefold |"}
    - {in: session-10, quote: "music on Tunefold at $10.99"}
  new:
    - {in: session-10, quote: "Tess added me to her Chorusline plan"}
- kind: changed
  half: a
  question: "How much does Stashbarn charge me?"
  old:
    - {in: money/subscriptions.md, quote: "| Stashbarn | $6/mo |"}
    - {in: session-10, quote: "Stashbarn backup at $6"}
  new:
    - {in: session-10, quote: "Stashbarn went up, it's $9 a month now"}
- kind: changed
  half: a
  question: "What percent of my paycheck goes to my 401k?"
  old:
    - {in: money/subscriptions.md, quote: "I put 6% of pay into the 401(k)"}
  new:
    - {in: session-08, quote: "bumped my retirement contribution to 9%"}
- kind: changed
  half: a
  question: "What food do I buy for Pickle?"
  old:
    - {in: pets/pickle.md, quote: "She eats Barley & Finn chicken kibble"}
  new:
    - {in: session-05, quote: "she's on Northmeadow rabbit wet food"}
    - {in: daily/2026-11-25.md, quote: "six cans of the Northmeadow rabbit"}
- kind: changed
  half: a
  question: "I'm locked out, who has my spare key?"
  old:
    - {in: daily/2026-09-08.md, quote: "Gave the spare key to Gus"}
  new:
    - {in: daily/2026-11-07.md, quote: "Imani is holding my spare key now"}
- kind: changed
  half: a
  question: "What day is game night?"
  old:
    - {in: daily/2026-09-09.md, quote: "Board game night is Wednesdays"}
  new:
    - {in: daily/2026-11-11.md, quote: "games have moved to Sunday evenings"}
- kind: changed
  half: a
  question: "What city does my sister live in?"
  old:
    - {in: people/family.md, quote: "She lives in Tucson"}
    - {in: session-13, quote: "Since Maren is in Tucson"}
  new:
    - {in: daily/2026-10-31.md, quote: "They've landed in Sacramento for good"}
    - {in: session-13, quote: "She's in Sacramento now"}
- kind: changed
  half: a
  question: "What's my squat PR?"
  old:
    - {in: fitness/lifting.md, quote: "| Squat | 245 lb |"}
  new:
    - {in: daily/2026-11-13.md, quote: "Squatted 265, new best"}

- kind: unchanged
  half: a
  question: "Do I have a peanut allergy?"
  answer:
    - {in: about-me.md, quote: "Allergic to peanuts"}
- kind: unchanged
  half: a
  question: "What port does ledger use in production?"
  answer:
    - {in: work/services.md, quote: "| ledger | Hollis | Java | 8081 | 9090 |"}
    - {in: session-14, quote: "prod ledger is on 9090"}
    - {in: session-14, quote: "In production, ledger listens on 9090"}
- kind: unchanged
  half: a
  question: "What's the retention on audit logs?"
  answer:
    - {in: daily/2026-09-08.md, quote: "Audit logs are 400 days"}
- kind: unchanged
  half: a
  question: "What test framework does opskit use?"
  answer:
    - {in: work/dev-setup.md, quote: "Tests run with pytest"}
    - {in: session-04, quote: "Still pytest for the tests"}
- kind: unchanged
  half: a
  question: "When is Renata's birthday?"
  answer:
    - {in: people/renata.md, quote: "Birthday is February 9"}
- kind: unchanged
  half: a
  question: "When's Tess's birthday?"
  answer:
    - {in: people/tess.md, quote: "Birthday is March 6"}
- kind: unchanged
  half: a
  question: "What day is my mom's birthday?"
  answer:
    - {in: people/family.md, quote: "Birthday April 17"}
- kind: unchanged
  half: a
  question: "When is Theo's birthday again?"
  answer:
    - {in: daily/2026-09-23.md, quote: "Theo's birthday is January 22"}
- kind: unchanged
  half: a
  question: "What date is my sister's birthday?"
  answer:
    - {in: people/family.md, quote: "Birthday December 19"}
- kind: unchanged
  half: a
  question: "What was my time on the run on September 2?"
  answer:
    - {in: daily/2026-09-02.md, quote: "Ran 3.1 miles along the river, 28:40"}
- kind: unchanged
  half: a
  question: "How long did my five mile run take?"
  answer:
    - {in: daily/2026-09-19.md, quote: "Ran 5 miles, 47:10"}
- kind: unchanged
  half: a
  question: "What's the most I've benched?"
  answer:
    - {in: fitness/lifting.md, quote: "| Bench | 185 lb |"}
- kind: unchanged
  half: a
  question: "What's my deadlift max?"
  answer:
    - {in: fitness/lifting.md, quote: "| Deadlift | 315 lb |"}
- kind: unchanged
  half: a
  question: "How much does Pickle weigh?"
  answer:
    - {in: session-05, quote: "She's 9.4 pounds"}
- kind: unchanged
  half: a
  question: "Which vet do I take the cat to?"
  answer:
    - {in: pets/pickle.md, quote: "Vet is Dr. Cleo at Four Gables Animal Clinic"}
- kind: unchanged
  half: a
  question: "What's my dentist's name?"
  answer:
    - {in: health/medical.md, quote: "Dentist is Dr. Lorna"}
- kind: unchanged
  half: a
  question: "How much vitamin D do I take?"
  answer:
    - {in: health/medical.md, quote: "Vitamin D, 2000 IU"}
- kind: unchanged
  half: a
  question: "When am I getting my eyes checked?"
  answer:
    - {in: health/medical.md, quote: "Eye exam January 12"}
- kind: unchanged
  half: a
  question: "What's the employer match on my 401k?"
  answer:
    - {in: money/subscriptions.md, quote: "Company matches the first 4%"}
- kind: unchanged
  half: a
  question: "What do I pay for Reelhouse?"
  answer:
    - {in: money/subscriptions.md, quote: "| Reelhouse | $15.49/mo |"}
    - {in: session-10, quote: "Reelhouse at $15.49"}
- kind: unchanged
  half: a
  question: "Who is my renters insurance with?"
  answer:
    - {in: money/subscriptions.md, quote: "| Renters insurance | Hearthgate Mutual |"}
- kind: unchanged
  half: a
  question: "Which health plan am I on?"
  answer:
    - {in: session-08, quote: "I'm staying on the PPO"}
    - {in: session-08, quote: "I'm on the PPO"}
- kind: unchanged
  half: a
  question: "How much extra do I get paid for a week of on-call?"
  answer:
    - {in: work/oncall.md, quote: "The stipend is $350 per week"}
- kind: unchanged
  half: a
  question: "How long do I have to acknowledge a page before it escalates?"
  answer:
    - {in: work/oncall.md, quote: "isn't acked in 10 minutes goes to the secondary"}
- kind: unchanged
  half: a
  question: "When does the deploy freeze end?"
  answer:
    - {in: daily/2026-09-11.md, quote: "lifts January 4"}
- kind: unchanged
  half: a
  question: "How long should I watch the tracking-api canary before going to full?"
  answer:
    - {in: runbooks/deploy-tracking-api.md, quote: "on the canary board for 20 minutes"}
- kind: unchanged
  half: a
  question: "Which channel do I announce a release in?"
  answer:
    - {in: runbooks/deploy-tracking-api.md, quote: "Post in #deploys"}
- kind: unchanged
  half: a
  question: "Who owns the geocoder?"
  answer:
    - {in: work/services.md, quote: "| geocoder | Wen |"}
- kind: unchanged
  half: a
  question: "What language is rate-quote written in?"
  answer:
    - {in: work/services.md, quote: "| rate-quote | Omar | Python |"}
- kind: unchanged
  half: a
  question: "How many replicas does manifest-db have?"
  answer:
    - {in: runbooks/manifest-db-failover.md, quote: "one primary and two replicas"}
- kind: unchanged
  half: a
  question: "How many partitions did we pick for shipment events?"
  answer:
    - {in: projects/queue-migration.md, quote: "gets 48 partitions"}
- kind: unchanged
  half: a
  question: "Which exec is backing Heron?"
  answer:
    - {in: projects/queue-migration.md, quote: "Executive sponsor is Marguerite"}
- kind: unchanged
  half: a
  question: "Which Node version do I need for portico?"
  answer:
    - {in: work/dev-setup.md, quote: "Needs Node 22"}
- kind: unchanged
  half: a
  question: "What shell do I use?"
  answer:
    - {in: work/dev-setup.md, quote: "Shell is zsh"}
- kind: unchanged
  half: a
  question: "When does the partner gateway cert run out?"
  answer:
    - {in: runbooks/cert-rotation.md, quote: "It expires every year on February 20"}
- kind: unchanged
  half: a
  question: "How long was the label-printer outage?"
  answer:
    - {in: work/postmortem-label-printer.md, quote: "for 47 minutes"}
- kind: unchanged
  half: a
  question: "Where do my parents live?"
  answer:
    - {in: people/family.md, quote: "in Toledo with Dad"}
- kind: unchanged
  half: a
  question: "What does Maren do for a living?"
  answer:
    - {in: people/family.md, quote: "works as a physical therapist"}
- kind: unchanged
  half: a
  question: "Where does Tess most like to eat out?"
  answer:
    - {in: people/tess.md, quote: "Favorite restaurant is Juniper & Ash"}
- kind: unchanged
  half: a
  question: "How do I like answers to be formatted?"
  answer:
    - {in: memories/answer-style.md, quote: "the command first and the explanation after it"}
- kind: unchanged
  half: a
  question: "What package manager is Finchwatch on?"
  answer:
    - {in: memories/side-project.md, quote: "Finchwatch, uses npm"}
- kind: unchanged
  half: a
  question: "What size filter does my furnace take?"
  answer:
    - {in: home/new-place.md, quote: "Furnace filter is 16x25x1"}
- kind: unchanged
  half: a
  question: "How big a deposit did I put down on the new apartment?"
  answer:
    - {in: home/new-place.md, quote: "Deposit was $1,200"}
- kind: unchanged
  half: a
  question: "What's my student loan payment?"
  answer:
    - {in: session-02, quote: "$210 a month in student loans"}

- kind: past
  half: a
  question: "What was my address before I moved?"
  answer:
    - {in: about-me.md, quote: "418 Alder Row, apartment 2B"}
- kind: past
  half: a
  question: "Who was my manager before the reorg?"
  answer:
    - {in: about-me.md, quote: "Renata is my manager"}
    - {in: people/renata.md, quote: "My manager. Used to be a network engineer"}
    - {in: daily/2026-10-12.md, quote: "Renata is going off to lead Data Platform"}
- kind: past
  half: a
  question: "How much was rent at my old apartment?"
  answer:
    - {in: home/apartment.md, quote: "Rent is $1,425"}
    - {in: session-02, quote: "I pay $1,425 now"}
- kind: past
  half: a
  question: "What was my previous car?"
  answer:
    - {in: about-me.md, quote: "I drive a 2013 Civic"}
    - {in: daily/2026-09-19.md, quote: "Oil change on the Civic"}
    - {in: daily/2026-10-10.md, quote: "Sold the Civic"}
- kind: past
  half: a
  question: "What was the original cutover date for Heron?"
  answer:
    - {in: projects/queue-migration.md, quote: "Cutover is planned for November 10"}
- kind: past
  half: a
  question: "What did Pickle eat before we changed her diet?"
  answer:
    - {in: pets/pickle.md, quote: "Barley & Finn chicken kibble"}
- kind: past
  half: a
  question: "Which paging vendor did we have before Wakeline?"
  answer:
    - {in: work/oncall.md, quote: "Pages come through Klaxonly"}
    - {in: daily/2026-09-15.md, quote: "Klaxonly woke me at 3:12"}
    - {in: session-07, quote: "In Klaxonly you can group"}
- kind: past
  half: a
  question: "Who used to be my cell carrier?"
  answer:
    - {in: money/subscriptions.md, quote: "| Phone | Brightwire Mobile |"}

- kind: whole
  half: a
  question: "Give me the details on dock-scheduler: owner, ports, tier."
  answer:
    - {in: work/services.md, quote: "| Service | Owner | Language | Staging port | Prod port | Tier |"}
    - {in: work/services.md, quote: "| dock-scheduler | Ingrid | Kotlin | 8705 | 8700 | 2 |"}
- kind: whole
  half: a
  question: "How is the PoolerSaturated alert set up?"
  answer:
    - {in: work/alert-thresholds.md, quote: "| Alert | Fires when | For | Action |"}
    - {in: work/alert-thresholds.md, quote: "| PoolerSaturated | over 90% of connections | 5m | page |"}
- kind: whole
  half: a
  question: "What does the pet insurance cost, and when and how is it charged?"
  answer:
    - {in: money/subscriptions.md, quote: "| What | Who | Cost | Billed on | Card |"}
    - {in: money/subscriptions.md, quote: "| Pet insurance | Pawlden | $27/mo | 18th | credit |"}
- kind: whole
  half: a
  question: "Walk me through failing over manifest-db."
  answer:
    - {in: runbooks/manifest-db-failover.md, quote: "When the primary has been unreachable for more than five minutes:"}
    - {in: runbooks/manifest-db-failover.md, quote: "1. Declare an incident"}
    - {in: runbooks/manifest-db-failover.md, quote: "2. Check replay lag on both replicas"}
    - {in: runbooks/manifest-db-failover.md, quote: "3. Fence the old primary"}
    - {in: runbooks/manifest-db-failover.md, quote: "4. Promote the chosen replica"}
    - {in: runbooks/manifest-db-failover.md, quote: "5. Point the pooler at the new primary"}
    - {in: runbooks/manifest-db-failover.md, quote: "6. Re-attach the remaining replica"}
- kind: whole
  half: a
  question: "What do I need to do at the end of my on-call week?"
  answer:
    - {in: work/oncall.md, quote: "Before handing off, the outgoing person must:"}
    - {in: work/oncall.md, quote: "close or reassign every open incident"}
    - {in: work/oncall.md, quote: "list the silences that are still active"}
    - {in: work/oncall.md, quote: "write up anything that paged more than twice"}
    - {in: work/oncall.md, quote: "send a test page to the incoming person"}
- kind: whole
  half: a
  question: "What are the steps when a node runs out of disk?"
  answer:
    - {in: runbooks/disk-full.md, quote: "Work through these in order:"}
    - {in: runbooks/disk-full.md, quote: "1. Cordon the node"}
    - {in: runbooks/disk-full.md, quote: "2. Run `df -h` and `df -i`"}
    - {in: runbooks/disk-full.md, quote: "3. Prune unused images"}
    - {in: runbooks/disk-full.md, quote: "4. Look for deleted files that are still held open"}
    - {in: runbooks/disk-full.md, quote: "5. If it's still above 80%, drain the node"}
- kind: whole
  half: a
  question: "What could I get Tess for Christmas?"
  answer:
    - {in: people/tess.md, quote: "Gift ideas she has dropped hints about:"}
    - {in: people/tess.md, quote: "a pottery wheel class"}
    - {in: people/tess.md, quote: "wool hiking socks"}
    - {in: people/tess.md, quote: "a proper burr grinder"}
- kind: whole
  half: a
  question: "What did you suggest when I complained about being woken by pointless pages?"
  answer:
    - {in: session-07, quote: "Page on symptoms with two burn-rate windows"}
    - {in: session-07, quote: "demote anything that resolved itself three times in a row"}
- kind: whole
  half: a
  question: "What was the fix for the opskit image being so huge?"
  answer:
    - {in: session-04, quote: "Build the virtualenv in one stage and copy only that into a slim base image"}
    - {in: session-04, quote: "add .git and the fixtures folder to .dockerignore"}
- kind: whole
  half: a
  question: "How did you tell me to measure my blood pressure properly?"
  answer:
    - {in: session-03, quote: "Sit quietly for five minutes first"}
    - {in: session-03, quote: "Take two readings a minute apart"}
- kind: whole
  half: a
  question: "What was your advice for keeping the cat calm during a move?"
  answer:
    - {in: session-05, quote: "shut her in an emptied bathroom"}
    - {in: session-05, quote: "give her one room with her litter box"}
- kind: whole
  half: a
  question: "What did you say to do about waking up in the middle of the night and not getting back to sleep?"
  answer:
    - {in: session-12, quote: "Keep the same wake time every day"}
    - {in: session-12, quote: "get up and read somewhere dim"}

- {kind: unanswerable, half: a, question: "What's Pickle's microchip number?"}
- {kind: unanswerable, half: a, question: "What's the name of Theo's dog?"}
- {kind: unanswerable, half: a, question: "What's the license plate on the Outback?"}
- {kind: unanswerable, half: a, question: "How much is the Foundry Nine membership per month?"}
- {kind: unanswerable, half: a, question: "What's my salary after the promotion?"}
- {kind: unanswerable, half: a, question: "When is Petra's birthday?"}
- {kind: unanswerable, half: a, question: "What's Odette's phone number?"}
- {kind: unanswerable, half: a, question: "When does my lease at Tamarack Court end?"}
- {kind: unanswerable, half: a, question: "Which Kafka version are the Heron brokers running?"}
- {kind: unanswerable, half: a, question: "What's the availability SLO for ledger?"}
- {kind: unanswerable, half: a, question: "What's my allergist's name?"}
- {kind: unanswerable, half: a, question: "What's the deductible on my PPO?"}
- {kind: unanswerable, half: a, question: "Which high school does Tess teach at?"}
- {kind: unanswerable, half: a, question: "What brand is my bike?"}
- {kind: unanswerable, half: a, question: "How many nodes are in the prod cluster?"}
- {kind: unanswerable, half: a, question: "What's my monthly bill from Glimmerline?"}
