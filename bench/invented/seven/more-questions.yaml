# Invented, and model-labelled.
- kind: present
  question: "What car do I drive?"
  answer:
    - {in: daily/2026-09-17.md, quote: "silver jazz"}
- kind: present
  question: "my motor, make and colour"
  answer:
    - {in: daily/2026-09-17.md, quote: "silver jazz"}
- kind: present
  question: "Which network is my phone on?"
  answer:
    - {in: daily/2026-07-08.md, quote: "Tellow"}
- kind: present
  question: "mobile provider"
  answer:
    - {in: daily/2026-07-08.md, quote: "Tellow"}
- kind: present
  question: "Who cuts my hair these days?"
  answer:
    - {in: daily/2026-07-30.md, quote: "Dee on Fish St"}
- kind: present
  question: "hairdresser name"
  answer:
    - {in: daily/2026-07-30.md, quote: "Dee on Fish St"}
- kind: present
  question: "What milk do I take?"
  answer:
    - {in: daily/2026-07-16.md, quote: "oat"}
- kind: present
  question: "someone's making me a brew, what kind of milk should I ask for"
  answer:
    - {in: daily/2026-07-16.md, quote: "oat"}
- kind: present
  question: "Which crew am I on?"
  answer:
    - {in: daily/2026-09-01.md, quote: "D crew"}
- kind: present
  question: "my shift team letter"
  answer:
    - {in: daily/2026-09-01.md, quote: "D crew"}
- kind: present
  question: "What production line do I work on?"
  answer:
    - {in: daily/2026-08-03.md, quote: "line 5"}
- kind: present
  question: "remind me which part of the factory floor I'm stationed at"
  answer:
    - {in: daily/2026-08-03.md, quote: "line 5"}
- kind: present
  question: "Who is my manager?"
  answer:
    - {in: daily/2026-10-02.md, quote: "Folarin"}
- kind: present
  question: "boss at work"
  answer:
    - {in: daily/2026-10-02.md, quote: "Folarin"}
- kind: present
  question: "What's my hourly rate?"
  answer:
    - {in: daily/2026-08-27.md, quote: "17.15"}
- kind: present
  question: "how much do I earn an hour"
  answer:
    - {in: daily/2026-08-27.md, quote: "17.15"}
- kind: present
  question: "When is payday?"
  answer:
    - {in: daily/2026-10-15.md, quote: "15th"}
- kind: present
  question: "remind me what date my wages land"
  answer:
    - {in: daily/2026-10-15.md, quote: "15th"}
- kind: present
  question: "What time does a day shift begin?"
  answer:
    - {in: daily/2026-11-02.md, quote: "7 till 7"}
- kind: present
  question: "day shift hours"
  answer:
    - {in: daily/2026-11-02.md, quote: "7 till 7"}
- kind: present
  question: "What's my locker number?"
  answer:
    - {in: daily/2026-09-01.md, quote: "locker 37"}
- kind: present
  question: "which locker do I put my stuff in at work"
  answer:
    - {in: daily/2026-09-01.md, quote: "locker 37"}
- kind: present
  question: "Where do I leave the car at work?"
  answer:
    - {in: daily/2026-07-14.md, quote: "gate 3 gravel"}
- kind: present
  question: "staff parking"
  answer:
    - {in: daily/2026-07-14.md, quote: "gate 3 gravel"}
- kind: present
  question: "Who's our union rep?"
  answer:
    - {in: daily/2026-10-24.md, quote: "Shona"}
- kind: present
  question: "shop steward"
  answer:
    - {in: daily/2026-10-24.md, quote: "Shona"}
- kind: present
  question: "How do I call in sick?"
  answer:
    - {in: daily/2026-10-12.md, quote: "Rotaly app"}
- kind: present
  question: "too ill for my shift, what's the way to report it"
  answer:
    - {in: daily/2026-10-12.md, quote: "Rotaly app"}
- kind: present
  question: "Who is Dad's usual carer?"
  answer:
    - {in: daily/2026-11-04.md, quote: "Ilse"}
- kind: present
  question: "remind me the name of the home help who sees to dad"
  answer:
    - {in: daily/2026-11-04.md, quote: "Ilse"}
- kind: present
  question: "How many times a day do the carers visit Dad?"
  answer:
    - {in: daily/2026-08-09.md, quote: "am + pm calls"}
- kind: present
  question: "dad care visit schedule"
  answer:
    - {in: daily/2026-08-09.md, quote: "am + pm calls"}
- kind: present
  question: "Which blood thinner does Dad take?"
  answer:
    - {in: dad-log.md, quote: "apixaban"}
- kind: present
  question: "dad anticoagulant"
  answer:
    - {in: dad-log.md, quote: "apixaban"}
- kind: present
  question: "What day does Dad go to the day centre?"
  answer:
    - {in: daily/2026-10-04.md, quote: "fridays"}
- kind: present
  question: "remind me which weekday dad's out at his centre"
  answer:
    - {in: daily/2026-10-04.md, quote: "fridays"}
- kind: present
  question: "Who supplies Dad's meals?"
  answer:
    - {in: daily/2026-09-11.md, quote: "Nan's Table"}
- kind: present
  question: "dad ready dinners firm"
  answer:
    - {in: daily/2026-09-11.md, quote: "Nan's Table"}
- kind: present
  question: "What does Dad use to get about?"
  answer:
    - {in: dad-log.md, quote: "rollator"}
- kind: present
  question: "dad walking aid"
  answer:
    - {in: dad-log.md, quote: "rollator"}
- kind: present
  question: "Which room does Dad sleep in?"
  answer:
    - {in: daily/2026-08-07.md, quote: "dining room"}
- kind: present
  question: "where's dad's bedroom these days"
  answer:
    - {in: daily/2026-08-07.md, quote: "dining room"}
- kind: present
  question: "Who holds a spare key to Dad's?"
  answer:
    - {in: daily/2026-09-24.md, quote: "Sunil at no 2"}
- kind: present
  question: "locked out of dad's house, which neighbour can let me in"
  answer:
    - {in: daily/2026-09-24.md, quote: "Sunil at no 2"}
- kind: present
  question: "Which newspaper does Dad read?"
  answer:
    - {in: daily/2026-11-07.md, quote: "Estuary Post"}
- kind: present
  question: "dad's daily paper"
  answer:
    - {in: daily/2026-11-07.md, quote: "Estuary Post"}
- kind: present
  question: "Who mows Dad's lawn?"
  answer:
    - {in: daily/2026-10-28.md, quote: "Arlo"}
- kind: present
  question: "dad gardener"
  answer:
    - {in: daily/2026-10-28.md, quote: "Arlo"}
- kind: present
  question: "Who is my GP?"
  answer:
    - {in: daily/2026-09-09.md, quote: "Dr Selvan"}
- kind: present
  question: "which doctor do I ask for when I book"
  answer:
    - {in: daily/2026-09-09.md, quote: "Dr Selvan"}
- kind: present
  question: "What dose of levothyroxine am I on?"
  answer:
    - {in: daily/2026-09-09.md, quote: "up to 100"}
- kind: present
  question: "thyroid tablet strength"
  answer:
    - {in: daily/2026-09-09.md, quote: "up to 100"}
- kind: present
  question: "Where do I collect my prescriptions?"
  answer:
    - {in: daily/2026-10-20.md, quote: "Bridge Pharmacy"}
- kind: present
  question: "my chemist"
  answer:
    - {in: daily/2026-10-20.md, quote: "Bridge Pharmacy"}
- kind: present
  question: "Which dentist am I with?"
  answer:
    - {in: daily/2026-10-06.md, quote: "Tolley Rd dental"}
- kind: present
  question: "got toothache, where do I ring"
  answer:
    - {in: daily/2026-10-06.md, quote: "Tolley Rd dental"}
- kind: present
  question: "Which gym do I belong to?"
  answer:
    - {in: daily/2026-09-03.md, quote: "Lido Fitness"}
- kind: present
  question: "remind me where I work out"
  answer:
    - {in: daily/2026-09-03.md, quote: "Lido Fitness"}
- kind: present
  question: "What evening is archery?"
  answer:
    - {in: daily/2026-09-07.md, quote: "mondays"}
- kind: present
  question: "club night day"
  answer:
    - {in: daily/2026-09-07.md, quote: "mondays"}
- kind: present
  question: "How much is archery membership a month?"
  answer:
    - {in: daily/2026-09-05.md, quote: "£17"}
- kind: present
  question: "bowmen subs amount"
  answer:
    - {in: daily/2026-09-05.md, quote: "£17"}
- kind: present
  question: "Who is the club treasurer?"
  answer:
    - {in: daily/2026-09-05.md, quote: "Priya"}
- kind: present
  question: "who do I hand my archery money to"
  answer:
    - {in: daily/2026-09-05.md, quote: "Priya"}
- kind: present
  question: "Where does the club shoot indoors?"
  answer:
    - {in: daily/2026-09-28.md, quote: "St Brannoc's gym"}
- kind: present
  question: "archery winter venue"
  answer:
    - {in: daily/2026-09-28.md, quote: "St Brannoc's gym"}
- kind: present
  question: "What's my job on the club committee?"
  answer:
    - {in: daily/2026-09-05.md, quote: "secretary"}
- kind: present
  question: "my role at the Bowmen"
  answer:
    - {in: daily/2026-09-05.md, quote: "secretary"}
- kind: present
  question: "What draw weight am I shooting?"
  answer:
    - {in: daily/2026-11-23.md, quote: "32s"}
- kind: present
  question: "bow limbs poundage"
  answer:
    - {in: daily/2026-11-23.md, quote: "32s"}
- kind: present
  question: "Which arrows do I use?"
  answer:
    - {in: daily/2026-11-09.md, quote: "carbon 700s"}
- kind: present
  question: "arrow shafts spine"
  answer:
    - {in: daily/2026-11-09.md, quote: "carbon 700s"}
- kind: present
  question: "What's my Portsmouth personal best?"
  answer:
    - {in: scores.md, quote: "531"}
- kind: present
  question: "highest archery score"
  answer:
    - {in: scores.md, quote: "531"}
- kind: present
  question: "What does Tuppence eat?"
  answer:
    - {in: daily/2026-10-10.md, quote: "Moorside venison"}
- kind: present
  question: "dog food brand"
  answer:
    - {in: daily/2026-10-10.md, quote: "Moorside venison"}
- kind: present
  question: "Which vet is Tuppence with?"
  answer:
    - {in: daily/2026-08-25.md, quote: "Ash Lane vets"}
- kind: present
  question: "the dog's poorly, where do I take her"
  answer:
    - {in: daily/2026-08-25.md, quote: "Ash Lane vets"}
- kind: present
  question: "How heavy is Tuppence?"
  answer:
    - {in: daily/2026-11-11.md, quote: "22.8"}
- kind: present
  question: "dog weight"
  answer:
    - {in: daily/2026-11-11.md, quote: "22.8"}
- kind: present
  question: "Who takes the dog out while I'm at work?"
  answer:
    - {in: daily/2026-09-30.md, quote: "Gethin"}
- kind: present
  question: "dog walker"
  answer:
    - {in: daily/2026-09-30.md, quote: "Gethin"}
- kind: present
  question: "Who insures Tuppence?"
  answer:
    - {in: daily/2026-10-17.md, quote: "Fetchcover"}
- kind: present
  question: "pet insurance company"
  answer:
    - {in: daily/2026-10-17.md, quote: "Fetchcover"}
- kind: present
  question: "What flea treatment is the dog on?"
  answer:
    - {in: daily/2026-10-10.md, quote: "chewable every 12 wks"}
- kind: present
  question: "how often is tup due her flea stuff"
  answer:
    - {in: daily/2026-10-10.md, quote: "chewable every 12 wks"}
- kind: present
  question: "How much is my rent?"
  answer:
    - {in: daily/2026-08-01.md, quote: "730"}
- kind: present
  question: "what do I pay the landlord each month"
  answer:
    - {in: daily/2026-08-01.md, quote: "730"}
- kind: present
  question: "Who supplies my gas and electricity?"
  answer:
    - {in: session-02, quote: "Tidewatt"}
- kind: present
  question: "energy company"
  answer:
    - {in: session-02, quote: "Tidewatt"}
- kind: present
  question: "Who's my broadband with?"
  answer:
    - {in: daily/2026-08-11.md, quote: "Glimmerline"}
- kind: present
  question: "internet's down, which provider do I phone"
  answer:
    - {in: daily/2026-08-11.md, quote: "Glimmerline"}
- kind: present
  question: "What operating system is the home server running?"
  answer:
    - {in: daily/2026-07-12.md, quote: "debian 13"}
- kind: present
  question: "pantry distro"
  answer:
    - {in: daily/2026-07-12.md, quote: "debian 13"}
- kind: present
  question: "How much memory does the server have?"
  answer:
    - {in: daily/2026-06-26.md, quote: "32gb"}
- kind: present
  question: "pantry ram size"
  answer:
    - {in: daily/2026-06-26.md, quote: "32gb"}
- kind: present
  question: "What's the server's IP?"
  answer:
    - {in: daily/2026-08-18.md, quote: "10.20.0.5"}
- kind: present
  question: "what address do I ssh to for pantry"
  answer:
    - {in: daily/2026-08-18.md, quote: "10.20.0.5"}
- kind: present
  question: "What do I use to stream my films?"
  answer:
    - {in: daily/2026-07-26.md, quote: "jellyfin"}
- kind: present
  question: "media server software"
  answer:
    - {in: daily/2026-07-26.md, quote: "jellyfin"}
- kind: present
  question: "Where do my offsite backups go?"
  answer:
    - {in: session-01, quote: "Stowbox"}
- kind: present
  question: "cloud backup provider"
  answer:
    - {in: session-01, quote: "Stowbox"}
- kind: present
  question: "What time does the backup kick off?"
  answer:
    - {in: session-01, quote: "11:30"}
- kind: present
  question: "backup job schedule"
  answer:
    - {in: session-01, quote: "11:30"}
- kind: present
  question: "Who is my domain registrar?"
  answer:
    - {in: session-04, quote: "Dotharbour"}
- kind: present
  question: "remind me where I renew the domain name"
  answer:
    - {in: session-04, quote: "Dotharbour"}
- kind: present
  question: "What day do the bins go out?"
  answer:
    - {in: daily/2026-06-30.md, quote: "monday collection"}
- kind: present
  question: "rubbish pickup day"
  answer:
    - {in: daily/2026-06-30.md, quote: "monday collection"}
- kind: present
  question: "What router have I got?"
  answer:
    - {in: daily/2026-08-18.md, quote: "mikrotik"}
- kind: present
  question: "home router make"
  answer:
    - {in: daily/2026-08-18.md, quote: "mikrotik"}
- kind: present
  question: "Where does my brother live?"
  answer:
    - {in: daily/2026-09-13.md, quote: "Dundee"}
- kind: present
  question: "anders city"
  answer:
    - {in: daily/2026-09-13.md, quote: "Dundee"}
- kind: present
  question: "When do I phone Anders?"
  answer:
    - {in: session-03, quote: "thurs eves"}
- kind: present
  question: "weekly catch-up with my brother, which day"
  answer:
    - {in: session-03, quote: "thurs eves"}
- kind: present
  question: "Who do I car share with?"
  answer:
    - {in: daily/2026-08-21.md, quote: "Wren"}
- kind: present
  question: "remind me who gives me a ride to work"
  answer:
    - {in: daily/2026-08-21.md, quote: "Wren"}
- kind: present
  question: "How much do I put away each month?"
  answer:
    - {in: session-05, quote: "£75 monthly"}
- kind: present
  question: "savings standing order amount"
  answer:
    - {in: session-05, quote: "£75 monthly"}
- kind: present
  question: "What percentage goes into my pension?"
  answer:
    - {in: daily/2026-11-13.md, quote: "7%"}
- kind: present
  question: "pension contribution"
  answer:
    - {in: daily/2026-11-13.md, quote: "7%"}
- kind: present
  question: "What's Rhian's address?"
  answer:
    - {in: daily/2026-06-28.md, quote: "2 sloe lane"}
- kind: present
  question: "where do I post my cousin's card"
  answer:
    - {in: daily/2026-06-28.md, quote: "2 sloe lane"}
- kind: present
  question: "Who looks after the club's equipment?"
  answer:
    - {in: daily/2026-09-05.md, quote: "kit cupboard to Col"}
- kind: present
  question: "archery kit officer"
  answer:
    - {in: daily/2026-09-05.md, quote: "kit cupboard to Col"}
- kind: present
  question: "What's my home address?"
  answer:
    - {in: about-me.md, quote: "9 cobble rise"}
- kind: present
  question: "Who's my employer?"
  answer:
    - {in: about-me.md, quote: "Brennock Glass"}
- kind: present
  question: "shift pattern"
  answer:
    - {in: about-me.md, quote: "4 on 4 off"}
- kind: present
  question: "Who should be called if I have an accident?"
  answer:
    - {in: about-me.md, quote: "cousin Rhian"}
- kind: present
  question: "What breed is Tuppence?"
  answer:
    - {in: about-me.md, quote: "lurcher"}
- kind: present
  question: "my clocking-in number"
  answer:
    - {in: work.md, quote: "5082"}
- kind: present
  question: "How much annual leave do I get?"
  answer:
    - {in: work.md, quote: "22 shifts a yr"}
- kind: present
  question: "What size safety boots should I order?"
  answer:
    - {in: work.md, quote: "size 6"}
- kind: present
  question: "dad's address"
  answer:
    - {in: dad.md, quote: "4 Teasel Ct"}
- kind: present
  question: "Which care company does Dad use?"
  answer:
    - {in: dad.md, quote: "Hearthway"}
    - {in: daily/2026-08-09.md, quote: "hearthway"}
- kind: present
  question: "How much ramipril does Dad take?"
  answer:
    - {in: dad.md, quote: "5mg"}
- kind: present
  question: "Which side does Dad wear his hearing aid?"
  answer:
    - {in: dad.md, quote: "left ear"}
- kind: present
  question: "Who has power of attorney for Dad?"
  answer:
    - {in: dad.md, quote: "me, sole"}
- kind: present
  question: "Are there any medicines I'm allergic to?"
  answer:
    - {in: health.md, quote: "penicillin"}
- kind: present
  question: "my optician"
  answer:
    - {in: health.md, quote: "Orrell & Finch"}
- kind: present
  question: "What's my blood group?"
  answer:
    - {in: health.md, quote: "A neg"}
- kind: present
  question: "Who coaches me at archery?"
  answer:
    - {in: archery.md, quote: "Maud"}
- kind: present
  question: "What type of bow do I shoot?"
  answer:
    - {in: archery.md, quote: "recurve"}
- kind: present
  question: "How often does the dog get fed?"
  answer:
    - {in: tuppence.md, quote: "2 meals a day"}
- kind: present
  question: "Is there any meat Tuppence mustn't have?"
  answer:
    - {in: tuppence.md, quote: "no chicken"}
- kind: present
  question: "Where does the dog board when I go away?"
  answer:
    - {in: tuppence.md, quote: "Larch Farm kennels"}
    - {in: daily/2026-08-13.md, quote: "larch farm"}
- kind: present
  question: "Who's my landlord?"
  answer:
    - {in: bills.md, quote: "Mr Thackray"}
- kind: present
  question: "Who is the car insured with?"
  answer:
    - {in: bills.md, quote: "Axlegate"}
    - {in: daily/2026-09-17.md, quote: "axlegate"}
- kind: present
  question: "home contents insurer"
  answer:
    - {in: bills.md, quote: "Thimble Mutual"}
- kind: present
  question: "What council tax band is my house?"
  answer:
    - {in: bills.md, quote: "band B"}
- kind: present
  question: "What drives are in the server?"
  answer:
    - {in: server.md, quote: "2x4tb mirror"}
- kind: present
  question: "network ad blocker"
  answer:
    - {in: server.md, quote: "pihole"}
    - {in: session-01, quote: "pihole"}
- kind: present
  question: "Where in the house is the server kept?"
  answer:
    - {in: server.md, quote: "under the stairs"}
- kind: present
  question: "Where do I turn the water off at mine?"
  answer:
    - {in: house.md, quote: "behind washer"}
- kind: present
  question: "remind me who services the boiler"
  answer:
    - {in: house.md, quote: "Idris"}
    - {in: daily/2026-10-22.md, quote: "idris for the service"}
- kind: present
  question: "What does my window cleaner charge?"
  answer:
    - {in: house.md, quote: "£8 a go"}
- kind: present
  question: "Which garage do I take the car to?"
  answer:
    - {in: house.md, quote: "Dunmow's"}
- kind: present
  question: "When is my niece's birthday?"
  answer:
    - {in: people.md, quote: "12 oct"}
- kind: present
  question: "What instrument does Freya play?"
  answer:
    - {in: people.md, quote: "cello"}
- kind: present
  question: "What would Rhian like as a present?"
  answer:
    - {in: people.md, quote: "likes gin"}
- kind: present
  question: "my neighbours' name"
  answer:
    - {in: people.md, quote: "the Pellows"}
    - {in: daily/2026-11-05.md, quote: "pellows"}
- kind: present
  question: "Who do I bank with?"
  answer:
    - {in: money.md, quote: "Fenland Union"}
- kind: present
  question: "Which charity do I donate to regularly?"
  answer:
    - {in: money.md, quote: "lifeboats"}
- kind: present
  question: "usual supermarket"
  answer:
    - {in: money.md, quote: "Grocerly"}
- kind: present
  question: "Where's the water shut-off at Dad's?"
  answer:
    - {in: daily/2026-10-04.md, quote: "in the coal hole"}
- kind: present
  question: "What drug can't my brother take?"
  answer:
    - {in: daily/2026-07-10.md, quote: "codeine"}
- kind: present
  question: "When's Anders's birthday?"
  answer:
    - {in: daily/2026-10-08.md, quote: "3 nov"}
- kind: present
  question: "What's my monthly phone bill?"
  answer:
    - {in: daily/2026-07-08.md, quote: "8 a month"}
- kind: present
  question: "How much is the energy direct debit?"
  answer:
    - {in: session-02, quote: "92"}
- kind: present
  question: "What does the dog's insurance cost?"
  answer:
    - {in: daily/2026-10-17.md, quote: "Fetchcover, 27"}
- kind: present
  question: "what did I name dad's picture gadget"
  answer:
    - {in: daily/2026-10-30.md, quote: "larder"}
- kind: unanswerable
  question: "What's my car's registration number?"
- kind: unanswerable
  question: "When does my passport expire?"
- kind: unanswerable
  question: "wifi password"
- kind: unanswerable
  question: "What's Tuppence's microchip number?"
- kind: unanswerable
  question: "How old is the dog?"
- kind: unanswerable
  question: "When is Dad's birthday?"
- kind: unanswerable
  question: "What's the name of Dad's GP?"
- kind: unanswerable
  question: "What dose of apixaban is Dad on?"
- kind: unanswerable
  question: "my national insurance number"
- kind: unanswerable
  question: "What does Anders do for a living?"
- kind: unanswerable
  question: "Which school does Freya go to?"
- kind: unanswerable
  question: "Rhian's phone number"
- kind: unanswerable
  question: "What make is my boiler?"
- kind: unanswerable
  question: "Who supplies my water?"
- kind: unanswerable
  question: "When does my tenancy end?"
- kind: unanswerable
  question: "What processor is in the server?"
- kind: unanswerable
  question: "What's my domain name?"
- kind: unanswerable
  question: "Which company runs my pension?"
- kind: unanswerable
  question: "What's the overtime rate at work?"
- kind: unanswerable
  question: "Which union am I in?"
- kind: unanswerable
  question: "What's my draw length?"
- kind: unanswerable
  question: "Who chairs the archery club?"
- kind: unanswerable
  question: "When are the dog's booster jabs due?"
- kind: unanswerable
  question: "How much is Glimmerline a month?"
- kind: unanswerable
  question: "What's the excess on my car insurance?"
- kind: unanswerable
  question: "Who is my breakdown cover with?"
- kind: unanswerable
  question: "dad's solicitor"
- kind: unanswerable
  question: "What's my glasses prescription?"
- kind: unanswerable
  question: "Where is the works Christmas do being held?"
- kind: unanswerable
  question: "remind me who my electrician is"
