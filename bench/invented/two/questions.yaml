# Invented, and model-labelled.
- {kind: changed, half: a, question: "How much do I charge Fennick per day?",
   old: [{in: clients/fennick.md, quote: "Day rate is £380"}],
   new: [{in: session-05, quote: "She agreed on the phone to £420 a day"}, {in: session-05, quote: "my day rate is £420 from this week"}]}
- {kind: changed, half: a, question: "Who do I deal with at Fennick?",
   old: [{in: clients/fennick.md, quote: "Marcus is my main contact at Fennick"}, {in: session-01, quote: "Marcus has been very patient, he's the one I answer to there"}, {in: session-05, quote: "copying in Marcus as your contact"}],
   new: [{in: daily/2026-10-02.md, quote: "Dee is my main contact at Fennick"}]}
- {kind: changed, half: a, question: "What port is Fennick staging on?",
   old: [{in: clients/fennick.md, quote: "Staging listens on port 8081"}],
   new: [{in: daily/2026-10-13.md, quote: "staging listens on port 8090"}]}
- {kind: changed, half: a, question: "Which day of the week do Fennick deploys go out?",
   old: [{in: clients/fennick.md, quote: "We deploy on Tuesdays"}, {in: session-01, quote: "the usual Tuesday deploy"}, {in: daily/2026-09-25.md, quote: "we deploy on Thursdays now"}],
   new: [{in: session-09, quote: "Dee has made Wednesday our regular release day"}]}
- {kind: changed, half: a, question: "What Node version does the bike shop use?",
   old: [{in: clients/fennick.md, quote: "The shop runs on Node 20"}],
   new: [{in: daily/2026-11-03.md, quote: "Fennick shop is on Node 22"}]}
- {kind: changed, half: a, question: "Who is Fennick's payment provider?",
   old: [{in: clients/fennick.md, quote: "Card payments go through Tillpoint"}, {in: session-09, quote: "Tillpoint, which handles the shop's cards"}],
   new: [{in: session-09, quote: "checkout is all Coinwharf now"}]}
- {kind: changed, half: a, question: "Which hosting company is Lowmarsh with?",
   old: [{in: clients/lowmarsh.md, quote: "Hosted at Brackenhost"}],
   new: [{in: session-06, quote: "Lowmarsh is live on Skerry Cloud"}]}
- {kind: changed, half: a, question: "How many hours is the Lowmarsh retainer?",
   old: [{in: clients/lowmarsh.md, quote: "Retainer is 12 hours a month"}, {in: daily/2026-09-21.md, quote: "Retainer goes up to 16 hours a month"}],
   new: [{in: meetings/lowmarsh-review.md, quote: "they've raised me to 20 hours a month"}]}
- {kind: changed, half: a, question: "How far back do the vets' backups go?",
   old: [{in: runbooks/lowmarsh-restore.md, quote: "Backups are kept for 14 days"}],
   new: [{in: daily/2026-10-17.md, quote: "set it to hold 30 days' worth"}]}
- {kind: changed, half: a, question: "How long before an appointment does Lowmarsh text people?",
   old: [{in: clients/lowmarsh.md, quote: "a reminder text 24 hours before"}, {in: session-06, quote: "the 24-hour reminder texts"}],
   new: [{in: meetings/lowmarsh-review.md, quote: "they go two days ahead"}]}
- {kind: changed, half: a, question: "When's my regular call with Farah?",
   old: [{in: clients/lowmarsh.md, quote: "Weekly call is Monday at 9.30"}],
   new: [{in: daily/2026-10-19.md, quote: "our catch-up is Fridays at 1pm"}]}
- {kind: changed, half: a, question: "When does the Quillon site launch?",
   old: [{in: clients/quillon.md, quote: "Launch is set for 2 November"}, {in: daily/2026-09-30.md, quote: "Go-live pushed to 23 November"}, {in: session-10, quote: "With launch on 23 November"}],
   new: [{in: session-10, quote: "We go live on 12 January"}]}
- {kind: changed, half: a, question: "Which search library am I using for Quillon?",
   old: [{in: clients/quillon.md, quote: "Site search uses Lunr"}, {in: session-03, quote: "The Lunr index for the Quillon site"}],
   new: [{in: session-03, quote: "Ripped the old one out, Pagefind it is"}]}
- {kind: changed, half: a, question: "Who's the designer on Quillon?",
   old: [{in: clients/quillon.md, quote: "Tomasz is doing the design"}, {in: daily/2026-09-15.md, quote: "Tomasz sent first layouts"}],
   new: [{in: daily/2026-11-04.md, quote: "Yuki is picking up the Quillon visuals"}, {in: daily/2026-11-19.md, quote: "Yuki's author pages are good"}]}
- {kind: changed, half: a, question: "How long does Quillon get to pay an invoice?",
   old: [{in: clients/quillon.md, quote: "Quillon's payment terms are 30 days"}],
   new: [{in: session-10, quote: "pay invoices within 14 days"}]}
- {kind: changed, half: a, question: "What's my accountant called?",
   old: [{in: work/admin.md, quote: "My accountant is Howard"}],
   new: [{in: session-08, quote: "Sunita tried this morning. She does my tax return now"}]}
- {kind: changed, half: a, question: "Which laptop have I got?",
   old: [{in: about-me.md, quote: "My laptop is a ThinkPad T14"}],
   new: [{in: daily/2026-11-17.md, quote: "Bought a Framework 13"}]}
- {kind: changed, half: a, question: "Where do I work during the day?",
   old: [{in: about-me.md, quote: "I work from the box room"}],
   new: [{in: work/old-dairy.md, quote: "Took a desk here and as of today it's where I work"}]}
- {kind: changed, half: a, question: "What car do we drive?",
   old: [{in: home/house.md, quote: "green Skoda Fabia"}, {in: session-03, quote: "the Fabia's MOT got put back"}],
   new: [{in: daily/2026-10-31.md, quote: "silver Honda Jazz"}]}
- {kind: changed, half: a, question: "Who's our broadband with?",
   old: [{in: home/house.md, quote: "Zephyrline, £34 a month"}],
   new: [{in: daily/2026-11-03.md, quote: "Moorfibre is in and the old line's cancelled"}]}
- {kind: changed, half: a, question: "What instrument is Ida learning?",
   old: [{in: family/kids.md, quote: "Ida plays the violin"}],
   new: [{in: session-04, quote: "has taken up the clarinet"}, {in: daily/2026-11-22.md, quote: "Clarinet now recognisably a tune"}]}
- {kind: changed, half: a, question: "When does Rafi have swimming?",
   old: [{in: family/kids.md, quote: "Swimming lesson is Saturday at 9am"}],
   new: [{in: daily/2026-10-08.md, quote: "Thursdays at 4.30 instead"}]}
- {kind: changed, half: a, question: "Who teaches Rafi's class?",
   old: [{in: family/kids.md, quote: "Rafi's teacher is Miss Anwen"}],
   new: [{in: daily/2026-10-23.md, quote: "Rafi's teacher is Mr Joel"}]}
- {kind: changed, half: a, question: "What's Ida's bedtime?",
   old: [{in: family/kids.md, quote: "Lights out at 8.30"}],
   new: [{in: daily/2026-11-12.md, quote: "lights out at 9 from now on"}]}
- {kind: changed, half: a, question: "How much pocket money do we give Ida?",
   old: [{in: family/kids.md, quote: "She gets £3 a week pocket money"}],
   new: [{in: daily/2026-11-12.md, quote: "£4 a week in return for doing the dishwasher"}]}
- {kind: changed, half: a, question: "What food do I buy for Pickle?",
   old: [{in: home/pickle.md, quote: "Eats Whiskerfield chicken pouches"}, {in: session-07, quote: "his two Whiskerfield pouches a day"}],
   new: [{in: daily/2026-10-06.md, quote: "a sack of Trimtail dry"}, {in: session-07, quote: "he's on the diet biscuits"}]}
- {kind: changed, half: a, question: "How heavy is the cat?",
   old: [{in: home/pickle.md, quote: "Weighs 6.1 kg"}, {in: daily/2026-10-06.md, quote: "Pickle on the scales: 5.8 kg"}],
   new: [{in: daily/2026-11-28.md, quote: "down to 5.5 kg"}]}
- {kind: changed, half: a, question: "Who looks after Pickle if we go away?",
   old: [{in: home/pickle.md, quote: "Maureen feeds him when we're away"}],
   new: [{in: session-07, quote: "Kofi, the teenager at number 4. He's our cat feeder from now on"}]}
- {kind: changed, half: a, question: "Where's the key to the allotment shed?",
   old: [{in: allotment/plot.md, quote: "Shed key lives under the cracked chimney pot"}],
   new: [{in: daily/2026-10-11.md, quote: "on the hook inside our pantry door"}]}
- {kind: changed, half: a, question: "Who is secretary at the allotments?",
   old: [{in: allotment/plot.md, quote: "Bernard is the site secretary"}],
   new: [{in: daily/2026-10-04.md, quote: "Lindiwe was voted in to replace him"}]}
- {kind: changed, half: a, question: "What's the yearly rent on the allotment?",
   old: [{in: allotment/plot.md, quote: "Rent is £48 a year"}],
   new: [{in: daily/2026-10-04.md, quote: "plots go up to £55 a year"}]}
- {kind: changed, half: a, question: "Where does choir rehearse?",
   old: [{in: choir/choir.md, quote: "in the Methodist hall"}],
   new: [{in: daily/2026-10-14.md, quote: "decamped for good to the library annexe"}, {in: daily/2026-11-25.md, quote: "Annexe freezing, sang in coats"}]}
- {kind: changed, half: a, question: "Which part do I sing?",
   old: [{in: about-me.md, quote: "I sing second alto"}],
   new: [{in: daily/2026-10-21.md, quote: "has moved me to the tenors"}, {in: session-12, quote: "I sing tenor these days"}]}
- {kind: changed, half: a, question: "What date is the choir concert?",
   old: [{in: choir/choir.md, quote: "Winter concert is on 12 December"}],
   new: [{in: daily/2026-11-04.md, quote: "Concert is now 19 December"}]}
- {kind: changed, half: a, question: "Where does Dad live?",
   old: [{in: family/dad.md, quote: "Lives on his own in the bungalow on Sedge Road"}, {in: session-11, quote: "run him back to the bungalow"}],
   new: [{in: daily/2026-11-07.md, quote: "Dad is in Flat 8, Rowan Court"}]}
- {kind: changed, half: a, question: "How much amlodipine is Dad on?",
   old: [{in: family/dad.md, quote: "| Amlodipine | 5 mg |"}],
   new: [{in: daily/2026-09-29.md, quote: "the amlodipine is doubled to 10 mg"}]}
- {kind: changed, half: a, question: "What's the name of Dad's carer?",
   old: [{in: family/dad.md, quote: "His carer is Blessing"}],
   new: [{in: family/rowan-court.md, quote: "Marta does his mornings now"}]}
- {kind: changed, half: a, question: "Which day do I normally see Dad?",
   old: [{in: family/dad.md, quote: "I go over every Sunday with lunch"}],
   new: [{in: daily/2026-11-15.md, quote: "My regular visit is Saturday mornings"}]}
- {kind: changed, half: a, question: "Who is Dad's doctor?",
   old: [{in: family/dad.md, quote: "His GP is Dr Helen"}],
   new: [{in: family/rowan-court.md, quote: "registered with Dr Imran at Parkside"}]}
- {kind: changed, half: a, question: "What do I drink in the morning?",
   old: [{in: about-me.md, quote: "a pot of strong black coffee"}],
   new: [{in: session-06, quote: "redbush tea as well, which is what I have in the mornings"}]}
- {kind: changed, half: a, question: "Where are we spending Christmas?",
   old: [{in: daily/2026-09-12.md, quote: "Christmas is at hers in Pendrith"}],
   new: [{in: session-11, quote: "everyone's coming to us for Christmas instead"}]}
- {kind: changed, half: a, question: "When is bin day?",
   old: [{in: home/house.md, quote: "| Bins | collected Tuesday |"}],
   new: [{in: daily/2026-10-13.md, quote: "our rubbish goes on Fridays"}]}
- {kind: changed, half: a, question: "What percentage am I saving for tax?",
   old: [{in: work/admin.md, quote: "I put 25% of every payment aside for tax"}, {in: session-08, quote: "You have been saving 25% of each payment"}],
   new: [{in: session-08, quote: "I've upped it to 30%"}]}
- {kind: changed, half: a, question: "What's my 5k personal best?",
   old: [{in: about-me.md, quote: "Best 5k is 29:40"}],
   new: [{in: daily/2026-11-15.md, quote: "5k in 28:52!! Never been faster"}]}
- {kind: changed, half: a, question: "Which app do I track my hours with?",
   old: [{in: work/admin.md, quote: "Hours are tracked in Tockwell"}],
   new: [{in: daily/2026-11-09.md, quote: "logging my time in Hourglade"}]}
- {kind: changed, half: a, question: "What's Owen's job?",
   old: [{in: about-me.md, quote: "Owen teaches geography at Westmere College"}],
   new: [{in: daily/2026-11-09.md, quote: "at the county council, as a flood planning officer"}]}

- {kind: unchanged, half: a, question: "Which port does the live Fennick shop use?", answer: [{in: clients/fennick.md, quote: "Production listens on port 8080"}]}
- {kind: unchanged, half: a, question: "Which nut can't Rafi have?", answer: [{in: family/kids.md, quote: "Rafi is allergic to cashews"}, {in: session-02, quote: "No cashews, my son's allergic"}]}
- {kind: unchanged, half: a, question: "What medicine am I allergic to?", answer: [{in: about-me.md, quote: "Allergic to penicillin"}]}
- {kind: unchanged, half: a, question: "Who is Ida's teacher?", answer: [{in: family/kids.md, quote: "Year 6, with Mr Declan"}, {in: daily/2026-11-12.md, quote: "Mr Declan says Ida argues well"}]}
- {kind: unchanged, half: a, question: "How much pocket money does Rafi get?", answer: [{in: family/kids.md, quote: "He gets £1.50 a week"}]}
- {kind: unchanged, half: a, question: "What do I charge the vets per hour?", answer: [{in: clients/lowmarsh.md, quote: "at £55 an hour"}]}
- {kind: unchanged, half: a, question: "What are Fennick's payment terms?", answer: [{in: clients/fennick.md, quote: "They pay on 30 days"}]}
- {kind: unchanged, half: a, question: "Who do I send Fennick invoices to?", answer: [{in: clients/fennick.md, quote: "Invoices go to Paulo in accounts"}]}
- {kind: unchanged, half: a, question: "Which Postgres version is Fennick on?", answer: [{in: clients/fennick.md, quote: "with Postgres 15"}, {in: session-13, quote: "Still Postgres 15"}]}
- {kind: unchanged, half: a, question: "What time does the Lowmarsh backup run?", answer: [{in: runbooks/lowmarsh-restore.md, quote: "The dump runs nightly at 02:15"}]}
- {kind: unchanged, half: a, question: "Which service sends the vets' text messages?", answer: [{in: clients/lowmarsh.md, quote: "sent through Pipistrel SMS"}]}
- {kind: unchanged, half: a, question: "What's the total fee for the Quillon job?", answer: [{in: clients/quillon.md, quote: "Fixed price of £9,600"}]}
- {kind: unchanged, half: a, question: "What font does the Quillon site use?", answer: [{in: clients/quillon.md, quote: "Body text is set in Alegreya"}]}
- {kind: unchanged, half: a, question: "What's our home address?", answer: [{in: about-me.md, quote: "We live at 9 Tanpit Lane, Harlbridge"}]}
- {kind: unchanged, half: a, question: "Who has a spare key to our house?", answer: [{in: home/house.md, quote: "with Maureen at number 11"}, {in: session-07, quote: "Maureen's still got the spare key"}]}
- {kind: unchanged, half: a, question: "What night is choir?", answer: [{in: choir/choir.md, quote: "Rehearsals are Wednesday 7.30 to 9.30"}, {in: session-02, quote: "Wednesday has to be quick because I'm out at choir"}]}
- {kind: unchanged, half: a, question: "How much does choir cost each term?", answer: [{in: choir/choir.md, quote: "Subs are £45 a term"}]}
- {kind: unchanged, half: a, question: "What's the venue for the winter concert?", answer: [{in: choir/choir.md, quote: "at St Bride's"}, {in: daily/2026-11-04.md, quote: "St Bride's double-booked us with a wedding. Concert is now 19 December, same place"}]}
- {kind: unchanged, half: a, question: "What dose of statin does Dad take?", answer: [{in: family/dad.md, quote: "| Atorvastatin | 20 mg |"}]}
- {kind: unchanged, half: a, question: "Which batteries do I get for Dad's hearing aids?", answer: [{in: family/dad.md, quote: "size 312 batteries"}]}
- {kind: unchanged, half: a, question: "When is Owen's birthday?", answer: [{in: people/birthdays.md, quote: "| Owen | 17 January |"}]}
- {kind: unchanged, half: a, question: "What was my time on the canal run in September?", answer: [{in: daily/2026-09-06.md, quote: "Ran 5k along the canal, 31:15"}]}
- {kind: unchanged, half: a, question: "How fast did I run on 4 October?", answer: [{in: daily/2026-10-04.md, quote: "5k round the park, 30:22"}]}
- {kind: unchanged, half: a, question: "What variety of garlic did I put in?", answer: [{in: daily/2026-10-11.md, quote: "60 cloves of Solent Wight"}]}
- {kind: unchanged, half: a, question: "Who supplies our electricity?", answer: [{in: home/house.md, quote: "| Gas and electric | Tern Energy |"}]}
- {kind: unchanged, half: a, question: "Which bank do I use for the business?", answer: [{in: work/admin.md, quote: "Business account is with Marram Bank"}]}
- {kind: unchanged, half: a, question: "What does my desk cost me?", answer: [{in: work/old-dairy.md, quote: "£140 a month"}]}
- {kind: unchanged, half: a, question: "Is there anything Owen doesn't eat?", answer: [{in: session-02, quote: "Owen is vegetarian"}]}
- {kind: unchanged, half: a, question: "Who in the family needs gluten-free food?", answer: [{in: session-11, quote: "Carys is coeliac"}]}
- {kind: unchanged, half: a, question: "How much is the clarinet hire?", answer: [{in: session-04, quote: "£28 a term"}]}
- {kind: unchanged, half: a, question: "Who's the registrar for the Lowmarsh domain?", answer: [{in: session-06, quote: "registered with Namewren"}]}
- {kind: unchanged, half: a, question: "How big is my January tax bill going to be?", answer: [{in: session-08, quote: "£6,200 due at the end of January"}]}
- {kind: unchanged, half: a, question: "When is Pickle's next vaccination?", answer: [{in: home/pickle.md, quote: "Booster due every April"}]}
- {kind: unchanged, half: a, question: "What's Jo's dog called?", answer: [{in: people/friends.md, quote: "a greyhound called Bishop"}]}
- {kind: unchanged, half: a, question: "Who can stand in for me with clients?", answer: [{in: people/friends.md, quote: "covers my clients in an emergency"}, {in: travel/half-term.md, quote: "Anders is on call for all three clients"}]}
- {kind: unchanged, half: a, question: "What's my blood type?", answer: [{in: about-me.md, quote: "Blood group O negative"}]}
- {kind: unchanged, half: a, question: "Who conducts our choir?", answer: [{in: choir/choir.md, quote: "Conductor is Ottilie"}]}
- {kind: unchanged, half: a, question: "Which school do the kids go to?", answer: [{in: family/kids.md, quote: "Both at Cobb Street Primary"}]}
- {kind: unchanged, half: a, question: "Who's the owner of Fennick Cycles?", answer: [{in: clients/fennick.md, quote: "Gwen owns the business"}]}
- {kind: unchanged, half: a, question: "What's Quillon's static site generator?", answer: [{in: clients/quillon.md, quote: "Static site built with Eleventy"}]}
- {kind: unchanged, half: a, question: "Where do I turn the water off in the house?", answer: [{in: home/house.md, quote: "behind the washing machine, low left"}]}
- {kind: unchanged, half: a, question: "How many orders did Fennick take on Black Friday?", answer: [{in: session-13, quote: "412 orders"}]}
- {kind: unchanged, half: a, question: "Which fruit does Rafi react to?", answer: [{in: daily/2026-10-19.md, quote: "he's allergic to kiwi"}]}
- {kind: unchanged, half: a, question: "What do we pay Kofi?", answer: [{in: session-07, quote: "I'm paying him £5 a visit"}]}
- {kind: unchanged, half: a, question: "Who's the warden at Dad's place?", answer: [{in: family/rowan-court.md, quote: "The warden is Philippa"}]}

- {kind: past, half: a, question: "Where did Dad live before he moved?", answer: [{in: family/dad.md, quote: "the bungalow on Sedge Road"}]}
- {kind: past, half: a, question: "What was my Fennick rate before the rise?", answer: [{in: clients/fennick.md, quote: "Day rate is £380"}]}
- {kind: past, half: a, question: "What car did we have before the Honda?", answer: [{in: home/house.md, quote: "green Skoda Fabia"}, {in: daily/2026-10-23.md, quote: "The Skoda failed its MOT"}, {in: session-03, quote: "the Fabia's MOT"}]}
- {kind: past, half: a, question: "What was the original launch date for Quillon?", answer: [{in: clients/quillon.md, quote: "Launch is set for 2 November"}]}
- {kind: past, half: a, question: "Who used to host the Lowmarsh site?", answer: [{in: clients/lowmarsh.md, quote: "Hosted at Brackenhost"}]}
- {kind: past, half: a, question: "Who was my previous accountant?", answer: [{in: work/admin.md, quote: "My accountant is Howard"}, {in: session-08, quote: "now that Howard's retired"}]}
- {kind: past, half: a, question: "What did Pickle weigh before his diet, back in September?", answer: [{in: home/pickle.md, quote: "Weighs 6.1 kg"}]}
- {kind: past, half: a, question: "Which instrument did Ida use to play?", answer: [{in: family/kids.md, quote: "Ida plays the violin"}, {in: session-04, quote: "Ida gave the violin back"}]}

- {kind: whole, half: a, question: "What are all the steps for a Fennick deploy?",
   answer: [{in: runbooks/fennick-deploy.md, quote: "To release, do these in order"}, {in: runbooks/fennick-deploy.md, quote: "Merge to main"}, {in: runbooks/fennick-deploy.md, quote: "Put a test order through staging"}, {in: runbooks/fennick-deploy.md, quote: "Pause the till import"}, {in: runbooks/fennick-deploy.md, quote: "Take a database snapshot"}, {in: runbooks/fennick-deploy.md, quote: "Run `make release`"}, {in: runbooks/fennick-deploy.md, quote: "Resume the till import"}, {in: runbooks/fennick-deploy.md, quote: "Purge the page cache"}]}
- {kind: whole, half: a, question: "How do I undo a bad Fennick release?",
   answer: [{in: runbooks/fennick-deploy.md, quote: "To roll back:"}, {in: runbooks/fennick-deploy.md, quote: "Run `make previous`"}, {in: runbooks/fennick-deploy.md, quote: "Restore the snapshot only if a migration ran"}, {in: runbooks/fennick-deploy.md, quote: "Ring the Quay Street shop"}]}
- {kind: whole, half: a, question: "How do I get the Lowmarsh database back from a backup?",
   answer: [{in: runbooks/lowmarsh-restore.md, quote: "To restore the bookings database"}, {in: runbooks/lowmarsh-restore.md, quote: "Switch on the maintenance page"}, {in: runbooks/lowmarsh-restore.md, quote: "Stop the reminder worker"}, {in: runbooks/lowmarsh-restore.md, quote: "Fetch the newest dump"}, {in: runbooks/lowmarsh-restore.md, quote: "Load it into a fresh database"}, {in: runbooks/lowmarsh-restore.md, quote: "Point the app at the fresh database"}, {in: runbooks/lowmarsh-restore.md, quote: "Ask reception to re-enter"}]}
- {kind: whole, half: a, question: "What's going in bed 8 after the parsnips?",
   answer: [{in: allotment/plot.md, quote: "| Bed | In now | Next spring | Remarks |"}, {in: allotment/plot.md, quote: "| 8 | parsnips | French beans | stony end |"}]}
- {kind: whole, half: a, question: "When is Tilly's birthday and what could I get her?",
   answer: [{in: people/birthdays.md, quote: "| Who | Day | Ideas |"}, {in: people/birthdays.md, quote: "| Tilly | 11 July | fountain pen ink |"}]}
- {kind: whole, half: a, question: "How much levothyroxine does Dad take, when, and why?",
   answer: [{in: family/dad.md, quote: "| Medicine | Dose | When | For |"}, {in: family/dad.md, quote: "| Levothyroxine | 75 mcg | on waking | thyroid |"}]}
- {kind: whole, half: a, question: "What do I need to take with me on concert night?",
   answer: [{in: choir/choir.md, quote: "For concerts, bring:"}, {in: choir/choir.md, quote: "all black, long sleeves"}, {in: choir/choir.md, quote: "the teal scarf"}, {in: choir/choir.md, quote: "black folder"}, {in: choir/choir.md, quote: "water in something that doesn't crackle"}]}
- {kind: whole, half: a, question: "What did Brackenhost say when I complained about the outage?",
   answer: [{in: support/brackenhost-ticket.md, quote: "unreachable for five hours"}, {in: support/brackenhost-ticket.md, quote: "A storage controller failed"}, {in: support/brackenhost-ticket.md, quote: "We have credited £18"}]}
- {kind: whole, half: a, question: "What are the ingredients for the chutney?",
   answer: [{in: recipes/chutney.md, quote: "Makes six jars. You need:"}, {in: recipes/chutney.md, quote: "2 kg green tomatoes"}, {in: recipes/chutney.md, quote: "500 g onions"}, {in: recipes/chutney.md, quote: "250 g sultanas"}, {in: recipes/chutney.md, quote: "400 g dark brown sugar"}, {in: recipes/chutney.md, quote: "750 ml malt vinegar"}, {in: recipes/chutney.md, quote: "a thumb of ginger"}]}
- {kind: whole, half: a, question: "Dad's not picking up, what do I do?",
   answer: [{in: family/rowan-court.md, quote: "If he doesn't answer the phone:"}, {in: family/rowan-court.md, quote: "Wait ten minutes and try again"}, {in: family/rowan-court.md, quote: "Ring the warden's office"}, {in: family/rowan-court.md, quote: "ring the pull-cord call centre"}, {in: family/rowan-court.md, quote: "Drive over, and text Carys"}]}
- {kind: whole, half: a, question: "What came of my complaint about the broken bike rack?",
   answer: [{in: support/bike-rack-return.md, quote: "arrived with a cracked clamp"}, {in: support/bike-rack-return.md, quote: "we will refund the full £129"}]}
- {kind: whole, half: a, question: "What's my month-end routine?",
   answer: [{in: work/admin.md, quote: "On the last working day of the month:"}, {in: work/admin.md, quote: "Export the hours"}, {in: work/admin.md, quote: "Raise invoices"}, {in: work/admin.md, quote: "Photograph the receipts"}, {in: work/admin.md, quote: "Match the bank statement"}, {in: work/admin.md, quote: "Chase anything more than a week late"}]}

- {kind: unanswerable, half: a, question: "What's Pickle's microchip number?"}
- {kind: unanswerable, half: a, question: "What is Shona's spaniel called?"}
- {kind: unanswerable, half: a, question: "What's the registration of the Honda?"}
- {kind: unanswerable, half: a, question: "How much is Moorfibre a month?"}
- {kind: unanswerable, half: a, question: "What's Dad's blood group?"}
- {kind: unanswerable, half: a, question: "When is Winston's birthday?"}
- {kind: unanswerable, half: a, question: "What's the asking price for Dad's bungalow?"}
- {kind: unanswerable, half: a, question: "Who is Ida's clarinet teacher?"}
- {kind: unanswerable, half: a, question: "What time does the winter concert start?"}
- {kind: unanswerable, half: a, question: "Which Django version is Lowmarsh on?"}
- {kind: unanswerable, half: a, question: "What's the wifi password at the Old Dairy?"}
- {kind: unanswerable, half: a, question: "What does Owen earn at the council?"}
- {kind: unanswerable, half: a, question: "What's my best 10k time?"}
- {kind: unanswerable, half: a, question: "What's the code for the allotment gate?"}
- {kind: unanswerable, half: a, question: "What is Yuki's day rate?"}
- {kind: unanswerable, half: a, question: "Who is the car insured with?"}
