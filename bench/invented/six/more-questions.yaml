# Invented, and model-labelled.
- kind: present
  question: "Which mobile network am I on?"
  answer:
    - {in: daily/2026-07-24.md, quote: "Quokka"}
- kind: present
  question: "phone sim provider"
  answer:
    - {in: daily/2026-07-24.md, quote: "Quokka"}
- kind: present
  question: "Which day of the week do I keep free of clients?"
  answer:
    - {in: daily/2026-09-11.md, quote: "weds kept clear"}
- kind: present
  question: "remind me which weekday I don't book tunings"
  answer:
    - {in: daily/2026-09-11.md, quote: "weds kept clear"}
- kind: present
  question: "Who's our broadband with?"
  answer:
    - {in: daily/2026-07-01.md, quote: "Fennel"}
- kind: present
  question: "home internet provider"
  answer:
    - {in: daily/2026-07-01.md, quote: "Fennel"}
- kind: present
  question: "How fast is our internet?"
  answer:
    - {in: daily/2026-07-01.md, quote: "480 down"}
- kind: present
  question: "broadband download speed"
  answer:
    - {in: daily/2026-07-01.md, quote: "480 down"}
- kind: present
  question: "Who supplies our gas and electricity?"
  answer:
    - {in: daily/2026-08-07.md, quote: "Tidewatt"}
- kind: present
  question: "energy company"
  answer:
    - {in: daily/2026-08-07.md, quote: "Tidewatt"}
- kind: present
  question: "What day is the rubbish collected?"
  answer:
    - {in: daily/2026-09-05.md, quote: "ours thurs"}
    - {in: daily/2026-11-25.md, quote: "bins out for thurs"}
- kind: present
  question: "bin day"
  answer:
    - {in: daily/2026-09-05.md, quote: "ours thurs"}
    - {in: daily/2026-11-25.md, quote: "bins out for thurs"}
- kind: present
  question: "Who cleans the house for us?"
  answer:
    - {in: daily/2026-10-05.md, quote: "Marlo"}
    - {in: daily/2026-11-25.md, quote: "marlo"}
- kind: present
  question: "remind me what our cleaner's called"
  answer:
    - {in: daily/2026-10-05.md, quote: "Marlo"}
    - {in: daily/2026-11-25.md, quote: "marlo"}
- kind: present
  question: "Which neighbour holds our spare key?"
  answer:
    - {in: daily/2026-08-21.md, quote: "Farid at no 16"}
- kind: present
  question: "locked out, who can let me in"
  answer:
    - {in: daily/2026-08-21.md, quote: "Farid at no 16"}
- kind: present
  question: "How many subscribers does pitchlog have?"
  answer:
    - {in: session-05, quote: "73 paying tuners"}
    - {in: session-05, quote: "73 tuners"}
- kind: present
  question: "pitchlog paying customers count"
  answer:
    - {in: session-05, quote: "73 paying tuners"}
    - {in: session-05, quote: "73 tuners"}
- kind: present
  question: "What dose of levothyroxine am I on?"
  answer:
    - {in: daily/2026-09-16.md, quote: "up to 100"}
    - {in: daily/2026-11-23.md, quote: "stay on 100"}
- kind: present
  question: "thyroid tablet strength"
  answer:
    - {in: daily/2026-09-16.md, quote: "up to 100"}
    - {in: daily/2026-11-23.md, quote: "stay on 100"}
- kind: present
  question: "What do I take when a migraine starts?"
  answer:
    - {in: daily/2026-09-09.md, quote: "rizatriptan"}
    - {in: daily/2026-11-18.md, quote: "rizatriptan"}
- kind: present
  question: "name of my headache tablets"
  answer:
    - {in: daily/2026-09-09.md, quote: "rizatriptan"}
    - {in: daily/2026-11-18.md, quote: "rizatriptan"}
- kind: present
  question: "Who is my GP?"
  answer:
    - {in: daily/2026-09-09.md, quote: "Dr Quill"}
    - {in: daily/2026-09-16.md, quote: "quill"}
- kind: present
  question: "which doctor do I ask for at the surgery"
  answer:
    - {in: daily/2026-09-09.md, quote: "Dr Quill"}
    - {in: daily/2026-09-16.md, quote: "quill"}
- kind: present
  question: "Where do I go swimming these days?"
  answer:
    - {in: daily/2026-09-07.md, quote: "Kiln Lane leisure"}
    - {in: daily/2026-11-06.md, quote: "kiln lane"}
- kind: present
  question: "my pool membership"
  answer:
    - {in: daily/2026-09-07.md, quote: "Kiln Lane leisure"}
    - {in: daily/2026-11-06.md, quote: "kiln lane"}
- kind: present
  question: "What car do I drive?"
  answer:
    - {in: daily/2026-07-17.md, quote: "berlingo"}
    - {in: daily/2026-10-16.md, quote: "berlingo"}
- kind: present
  question: "current vehicle model"
  answer:
    - {in: daily/2026-07-17.md, quote: "berlingo"}
    - {in: daily/2026-10-16.md, quote: "berlingo"}
- kind: present
  question: "Who is the car insured with?"
  answer:
    - {in: daily/2026-08-26.md, quote: "Pennant"}
- kind: present
  question: "motor insurance company"
  answer:
    - {in: daily/2026-08-26.md, quote: "Pennant"}
- kind: present
  question: "Which garage do I use?"
  answer:
    - {in: daily/2026-10-16.md, quote: "Sayeed's"}
- kind: present
  question: "car needs a service, who do I ring"
  answer:
    - {in: daily/2026-10-16.md, quote: "Sayeed's"}
- kind: present
  question: "Where is pitchlog hosted?"
  answer:
    - {in: daily/2026-08-15.md, quote: "Oxbow"}
    - {in: session-04, quote: "Oxbow"}
- kind: present
  question: "vps provider"
  answer:
    - {in: daily/2026-08-15.md, quote: "Oxbow"}
    - {in: session-04, quote: "Oxbow"}
- kind: present
  question: "Which Postgres version is production running?"
  answer:
    - {in: daily/2026-08-15.md, quote: "pg 16"}
- kind: present
  question: "database version"
  answer:
    - {in: daily/2026-08-15.md, quote: "pg 16"}
- kind: present
  question: "What service sends pitchlog's emails?"
  answer:
    - {in: daily/2026-10-12.md, quote: "Dovecote"}
- kind: present
  question: "smtp provider"
  answer:
    - {in: daily/2026-10-12.md, quote: "Dovecote"}
- kind: present
  question: "What alerts me if the site goes down?"
  answer:
    - {in: daily/2026-10-24.md, quote: "Upwatch"}
- kind: present
  question: "uptime monitoring service"
  answer:
    - {in: daily/2026-10-24.md, quote: "Upwatch"}
- kind: present
  question: "What time does the nightly database backup run?"
  answer:
    - {in: session-01, quote: "04:30"}
- kind: present
  question: "db dump schedule"
  answer:
    - {in: session-01, quote: "04:30"}
- kind: present
  question: "How much is a pitchlog subscription?"
  answer:
    - {in: session-04, quote: "£8 a month"}
- kind: present
  question: "what do tuners pay me monthly for the app"
  answer:
    - {in: session-04, quote: "£8 a month"}
- kind: present
  question: "How do I deploy pitchlog?"
  answer:
    - {in: session-03, quote: "push a tag, CI ships it"}
- kind: present
  question: "remind me how a release goes out"
  answer:
    - {in: session-03, quote: "push a tag, CI ships it"}
- kind: present
  question: "Which evening is choir practice?"
  answer:
    - {in: daily/2026-09-07.md, quote: "tuesdays"}
- kind: present
  question: "choir night"
  answer:
    - {in: daily/2026-09-07.md, quote: "tuesdays"}
- kind: present
  question: "What laptop do I use?"
  answer:
    - {in: daily/2026-10-14.md, quote: "macbook air"}
- kind: present
  question: "my computer model"
  answer:
    - {in: daily/2026-10-14.md, quote: "macbook air"}
- kind: present
  question: "What do I charge for a standard tuning?"
  answer:
    - {in: session-02, quote: "£85"}
    - {in: session-02, quote: "standard tuning will be £85"}
    - {in: daily/2026-11-09.md, quote: "85 cash"}
- kind: present
  question: "new client wants the price for an ordinary tune"
  answer:
    - {in: session-02, quote: "£85"}
    - {in: session-02, quote: "standard tuning will be £85"}
    - {in: daily/2026-11-09.md, quote: "85 cash"}
- kind: present
  question: "How long do clients have to pay me?"
  answer:
    - {in: session-02, quote: "within 14 days"}
    - {in: session-02, quote: "due in 14 days"}
- kind: present
  question: "invoice payment terms"
  answer:
    - {in: session-02, quote: "within 14 days"}
    - {in: session-02, quote: "due in 14 days"}
- kind: present
  question: "Where is my workshop?"
  answer:
    - {in: daily/2026-08-10.md, quote: "Old Dairy"}
    - {in: daily/2026-11-20.md, quote: "Old Dairy"}
- kind: present
  question: "remind me where my workbench lives"
  answer:
    - {in: daily/2026-08-10.md, quote: "Old Dairy"}
    - {in: daily/2026-11-20.md, quote: "Old Dairy"}
- kind: present
  question: "Who do I order bass strings from?"
  answer:
    - {in: daily/2026-10-09.md, quote: "Calloway & Daughter"}
- kind: present
  question: "string supplier"
  answer:
    - {in: daily/2026-10-09.md, quote: "Calloway & Daughter"}
- kind: present
  question: "Who handles bookings at the playhouse?"
  answer:
    - {in: daily/2026-09-21.md, quote: "Saskia"}
- kind: present
  question: "theatre contact"
  answer:
    - {in: daily/2026-09-21.md, quote: "Saskia"}
- kind: present
  question: "How much is the mortgage each month?"
  answer:
    - {in: daily/2026-09-01.md, quote: "934"}
- kind: present
  question: "home loan repayment"
  answer:
    - {in: daily/2026-09-01.md, quote: "934"}
- kind: present
  question: "Which bank is my business account with?"
  answer:
    - {in: daily/2026-09-28.md, quote: "Mintlane"}
- kind: present
  question: "where should clients send their transfers"
  answer:
    - {in: daily/2026-09-28.md, quote: "Mintlane"}
- kind: present
  question: "Who does my tax return?"
  answer:
    - {in: daily/2026-07-15.md, quote: "Hamid Sarraf"}
    - {in: daily/2026-09-30.md, quote: "hamid"}
    - {in: daily/2026-11-25.md, quote: "hamid"}
- kind: present
  question: "accountant's name"
  answer:
    - {in: daily/2026-07-15.md, quote: "Hamid Sarraf"}
    - {in: daily/2026-09-30.md, quote: "hamid"}
    - {in: daily/2026-11-25.md, quote: "hamid"}
- kind: present
  question: "How much do I put in my pension each month?"
  answer:
    - {in: session-04, quote: "220"}
- kind: present
  question: "retirement savings contribution"
  answer:
    - {in: session-04, quote: "220"}
- kind: present
  question: "Who is Ivo's teacher?"
  answer:
    - {in: daily/2026-09-03.md, quote: "Mr Okafor-Bell"}
    - {in: daily/2026-10-19.md, quote: "Okafor-Bell"}
- kind: present
  question: "whose class is my son in this year"
  answer:
    - {in: daily/2026-09-03.md, quote: "Mr Okafor-Bell"}
    - {in: daily/2026-10-19.md, quote: "Okafor-Bell"}
- kind: present
  question: "What instrument does Ivo play?"
  answer:
    - {in: daily/2026-09-14.md, quote: "trombone"}
- kind: present
  question: "remind me what my son's learning in band"
  answer:
    - {in: daily/2026-09-14.md, quote: "trombone"}
- kind: present
  question: "How much pocket money does Ivo get?"
  answer:
    - {in: daily/2026-09-24.md, quote: "£3.50 a week"}
- kind: present
  question: "ivo weekly allowance"
  answer:
    - {in: daily/2026-09-24.md, quote: "£3.50 a week"}
- kind: present
  question: "Where does Wren go while I'm working?"
  answer:
    - {in: daily/2026-09-03.md, quote: "Acorns preschool"}
    - {in: daily/2026-09-11.md, quote: "acorns"}
- kind: present
  question: "wren childcare"
  answer:
    - {in: daily/2026-09-03.md, quote: "Acorns preschool"}
    - {in: daily/2026-09-11.md, quote: "acorns"}
- kind: present
  question: "What time is Wren's bedtime?"
  answer:
    - {in: daily/2026-10-19.md, quote: "lights out 7.30"}
- kind: present
  question: "sitter's asking when the little one goes down"
  answer:
    - {in: daily/2026-10-19.md, quote: "lights out 7.30"}
- kind: present
  question: "Where does Mum live?"
  answer:
    - {in: daily/2026-10-02.md, quote: "flat 6 Linden Court"}
- kind: present
  question: "mum's address"
  answer:
    - {in: daily/2026-10-02.md, quote: "flat 6 Linden Court"}
- kind: present
  question: "Where does Dov work?"
  answer:
    - {in: daily/2026-08-24.md, quote: "Greyling Labels"}
- kind: present
  question: "dov's employer"
  answer:
    - {in: daily/2026-08-24.md, quote: "Greyling Labels"}
- kind: present
  question: "What do we feed Biscuit?"
  answer:
    - {in: daily/2026-07-27.md, quote: "Houndstooth fish"}
- kind: present
  question: "dog food brand"
  answer:
    - {in: daily/2026-07-27.md, quote: "Houndstooth fish"}
- kind: present
  question: "What shoe size is Ivo?"
  answer:
    - {in: daily/2026-11-13.md, quote: "size 4"}
- kind: present
  question: "buying wellies for Ivo, how big are his feet"
  answer:
    - {in: daily/2026-11-13.md, quote: "size 4"}
- kind: present
  question: "Who is our regular babysitter?"
  answer:
    - {in: daily/2026-07-29.md, quote: "Anouk"}
- kind: present
  question: "who can mind the kids if we go out for the evening"
  answer:
    - {in: daily/2026-07-29.md, quote: "Anouk"}
- kind: present
  question: "Who delivers our veg box?"
  answer:
    - {in: daily/2026-09-30.md, quote: "Muddy Boots Farm"}
- kind: present
  question: "vegetable delivery company"
  answer:
    - {in: daily/2026-09-30.md, quote: "Muddy Boots Farm"}
- kind: present
  question: "Where are we spending Christmas?"
  answer:
    - {in: daily/2026-11-04.md, quote: "here at ours"}
- kind: present
  question: "who's hosting xmas this year"
  answer:
    - {in: daily/2026-11-04.md, quote: "here at ours"}
- kind: present
  question: "How old is Ivo?"
  answer:
    - {in: daily/2026-09-24.md, quote: "ivo 9"}
- kind: present
  question: "my son's age"
  answer:
    - {in: daily/2026-09-24.md, quote: "ivo 9"}
- kind: present
  question: "How old is Wren?"
  answer:
    - {in: daily/2026-08-17.md, quote: "wren 4"}
- kind: present
  question: "my daughter's age"
  answer:
    - {in: daily/2026-08-17.md, quote: "wren 4"}
- kind: present
  question: "Does pitchlog sync with calendars yet?"
  answer:
    - {in: session-05, quote: "ical feed is out"}
    - {in: session-05, quote: "syncs with your calendar"}
- kind: present
  question: "ical feed status"
  answer:
    - {in: session-05, quote: "ical feed is out"}
    - {in: session-05, quote: "syncs with your calendar"}
- kind: present
  question: "Are my thyroid levels OK now?"
  answer:
    - {in: daily/2026-11-23.md, quote: "tsh normal"}
- kind: present
  question: "latest tsh result"
  answer:
    - {in: daily/2026-11-23.md, quote: "tsh normal"}
- kind: present
  question: "Does Dov still work nights?"
  answer:
    - {in: daily/2026-08-24.md, quote: "no more nights"}
- kind: present
  question: "is Dov on night shifts at the moment"
  answer:
    - {in: daily/2026-08-24.md, quote: "no more nights"}
- kind: present
  question: "What breed is our dog?"
  answer:
    - {in: about-me.md, quote: "lurcher"}
- kind: present
  question: "When's our wedding anniversary?"
  answer:
    - {in: about-me.md, quote: "19 sept 2015"}
- kind: present
  question: "What make is the piano we have at home?"
  answer:
    - {in: about-me.md, quote: "1928 Welmar upright"}
- kind: present
  question: "who cuts my hair"
  answer:
    - {in: about-me.md, quote: "Lulu at Snipe"}
- kind: present
  question: "What's pitchlog for, in a few words?"
  answer:
    - {in: about-me.md, quote: "client reminders for tuners"}
    - {in: session-05, quote: "remind their clients"}
- kind: present
  question: "Who is the house insured with?"
  answer:
    - {in: home.md, quote: "Thatcher Mutual"}
- kind: present
  question: "remind me who does the boiler"
  answer:
    - {in: home.md, quote: "Len Pask"}
- kind: present
  question: "Should I phone Len or message him?"
  answer:
    - {in: home.md, quote: "text dont ring"}
- kind: present
  question: "Where do I turn the water off?"
  answer:
    - {in: home.md, quote: "behind washer"}
- kind: present
  question: "Do I take my thyroid pill with food?"
  answer:
    - {in: health.md, quote: "empty stomach"}
- kind: present
  question: "Who's my dentist?"
  answer:
    - {in: health.md, quote: "Mr Fenwick-Rao"}
- kind: present
  question: "Which pharmacy gets my prescriptions?"
  answer:
    - {in: health.md, quote: "Cobb's chemist"}
- kind: present
  question: "my blood group"
  answer:
    - {in: health.md, quote: "O neg"}
- kind: present
  question: "Which optician do I use?"
  answer:
    - {in: health.md, quote: "Iris & Penn"}
- kind: present
  question: "What's Dov's blood type?"
  answer:
    - {in: daily/2026-09-26.md, quote: "A pos"}
- kind: present
  question: "Who do I call if the car breaks down?"
  answer:
    - {in: car.md, quote: "RoadOwl"}
- kind: present
  question: "Which parking zone is my permit for?"
  answer:
    - {in: car.md, quote: "zone K"}
- kind: present
  question: "What's the car insurance premium?"
  answer:
    - {in: daily/2026-08-26.md, quote: "£388 for the yr"}
- kind: present
  question: "What web framework is pitchlog built on?"
  answer:
    - {in: infra/servers.md, quote: "django"}
- kind: present
  question: "Who is the main pitchlog domain registered with?"
  answer:
    - {in: infra/servers.md, quote: "Namebarn"}
- kind: present
  question: "production ssh port"
  answer:
    - {in: infra/servers.md, quote: "2219"}
- kind: present
  question: "How long are database backups kept?"
  answer:
    - {in: infra/servers.md, quote: "keep 30 days"}
- kind: present
  question: "log retention"
  answer:
    - {in: daily/2026-10-24.md, quote: "7 days"}
- kind: present
  question: "How often does the monitor ping the site?"
  answer:
    - {in: daily/2026-10-24.md, quote: "1 min checks"}
- kind: present
  question: "What does the server cost me?"
  answer:
    - {in: session-04, quote: "hosting is 19"}
- kind: present
  question: "Where's the pitchlog-help domain registered?"
  answer:
    - {in: daily/2026-11-02.md, quote: "Dotsmith"}
- kind: present
  question: "How long can a new user try pitchlog for free?"
  answer:
    - {in: pitchlog.md, quote: "21 day trial"}
- kind: present
  question: "pitchlog payment processor"
  answer:
    - {in: pitchlog.md, quote: "Tillgate"}
- kind: present
  question: "How much extra do I add for a pitch raise?"
  answer:
    - {in: work/rates.md, quote: "+30"}
- kind: present
  question: "What's my fee if someone cancels last minute?"
  answer:
    - {in: work/rates.md, quote: "£25"}
- kind: present
  question: "How far will I travel for a job?"
  answer:
    - {in: work/rates.md, quote: "30 miles max"}
- kind: present
  question: "What pitch do I tune to by default?"
  answer:
    - {in: work/rates.md, quote: "A440"}
- kind: present
  question: "Client needs a piano shifted, who do I recommend?"
  answer:
    - {in: work/kit.md, quote: "Bragg Bros"}
- kind: present
  question: "Which tuning lever do I use?"
  answer:
    - {in: work/kit.md, quote: "carbon Morita"}
- kind: present
  question: "my tuning software"
  answer:
    - {in: work/kit.md, quote: "BeatLess"}
- kind: present
  question: "How does Saskia like to be contacted?"
  answer:
    - {in: daily/2026-09-21.md, quote: "wants texts"}
- kind: present
  question: "What piano does the playhouse have?"
  answer:
    - {in: daily/2026-11-20.md, quote: "steinway"}
- kind: present
  question: "How much is the workshop rent?"
  answer:
    - {in: daily/2026-11-20.md, quote: "260"}
- kind: present
  question: "What's our council tax?"
  answer:
    - {in: money.md, quote: "174/mo"}
- kind: present
  question: "How much public liability cover do I carry?"
  answer:
    - {in: money.md, quote: "£2m"}
- kind: present
  question: "How big is my tax bill expected to be?"
  answer:
    - {in: daily/2026-11-25.md, quote: "3,870"}
- kind: present
  question: "energy direct debit"
  answer:
    - {in: daily/2026-08-07.md, quote: "dd 131"}
- kind: present
  question: "Which school does Ivo go to?"
  answer:
    - {in: kids.md, quote: "Alder Road primary"}
- kind: present
  question: "What time is school pickup?"
  answer:
    - {in: kids.md, quote: "3.15"}
- kind: present
  question: "When is Ivo's swimming class?"
  answer:
    - {in: kids.md, quote: "sat 9am"}
- kind: present
  question: "What can't Wren eat because of her allergy?"
  answer:
    - {in: kids.md, quote: "sesame"}
- kind: present
  question: "What time does preschool close on Wednesdays?"
  answer:
    - {in: daily/2026-09-11.md, quote: "shuts at noon"}
- kind: present
  question: "What's Wren's part in the nativity?"
  answer:
    - {in: daily/2026-11-23.md, quote: "a star"}
- kind: present
  question: "Which day do I phone Mum?"
  answer:
    - {in: family.md, quote: "sundays"}
- kind: present
  question: "what's my nephew called"
  answer:
    - {in: family.md, quote: "otto"}
- kind: present
  question: "Which vet is Biscuit registered with?"
  answer:
    - {in: family.md, quote: "Millpond"}
- kind: present
  question: "who walks the dog"
  answer:
    - {in: family.md, quote: "Petra"}
    - {in: daily/2026-09-18.md, quote: "petra"}
- kind: present
  question: "Is there any food Otto has to avoid?"
  answer:
    - {in: daily/2026-06-26.md, quote: "peanuts"}
- kind: present
  question: "Which school is Otto at?"
  answer:
    - {in: daily/2026-08-19.md, quote: "St Brannock's"}
- kind: present
  question: "What's the parking zone on Mum's street?"
  answer:
    - {in: daily/2026-10-27.md, quote: "zone C"}
- kind: present
  question: "Where does Mum get her glasses?"
  answer:
    - {in: daily/2026-10-27.md, quote: "Clearview"}
- kind: present
  question: "What does the window cleaner normally charge?"
  answer:
    - {in: daily/2026-06-10.md, quote: "£14"}
- kind: present
  question: "my usual coffee order"
  answer:
    - {in: daily/2026-06-12.md, quote: "oat flat white"}
- kind: present
  question: "Which code editor do I use?"
  answer:
    - {in: daily/2026-06-12.md, quote: "neovim"}
- kind: present
  question: "Which allotment plot is ours?"
  answer:
    - {in: allotment.md, quote: "plot 17"}
- kind: present
  question: "allotment rent"
  answer:
    - {in: allotment.md, quote: "£38"}
- kind: present
  question: "What does the leisure centre cost per month?"
  answer:
    - {in: daily/2026-09-07.md, quote: "£29/mo"}
- kind: present
  question: "How much is the veg box?"
  answer:
    - {in: daily/2026-09-30.md, quote: "£16"}
- kind: present
  question: "What do we pay the cleaner?"
  answer:
    - {in: daily/2026-11-25.md, quote: "£45"}
- kind: present
  question: "How many are coming for Christmas dinner?"
  answer:
    - {in: daily/2026-11-04.md, quote: "9 people"}
- kind: present
  question: "Have I got any slots left in December?"
  answer:
    - {in: daily/2026-11-30.md, quote: "dec full"}
- kind: present
  question: "What does Rolf charge for a tuning?"
  answer:
    - {in: daily/2026-08-28.md, quote: "95 a tuning"}
- kind: present
  question: "How much is Mum's council tax?"
  answer:
    - {in: daily/2026-10-02.md, quote: "118"}
- kind: unanswerable
  question: "What's the Berlingo's registration number?"
- kind: unanswerable
  question: "What's the wifi password?"
- kind: unanswerable
  question: "Which lender is our mortgage with?"
- kind: unanswerable
  question: "What interest rate is the new mortgage fix?"
- kind: unanswerable
  question: "Who is my pension provider?"
- kind: unanswerable
  question: "Who underwrites my public liability insurance?"
- kind: unanswerable
  question: "water supplier"
- kind: unanswerable
  question: "What's Dr Quill's phone number?"
- kind: unanswerable
  question: "How many mg are my rizatriptan tablets?"
- kind: unanswerable
  question: "When is my next dental check-up?"
- kind: unanswerable
  question: "What size shoes does Wren wear?"
- kind: unanswerable
  question: "Who is Ivo's trombone teacher?"
- kind: unanswerable
  question: "Who's the head at Alder Road?"
- kind: unanswerable
  question: "acorns preschool fees"
- kind: unanswerable
  question: "How old is Biscuit?"
- kind: unanswerable
  question: "pet insurance company"
- kind: unanswerable
  question: "What does Anouk charge an hour?"
- kind: unanswerable
  question: "When is Dov's birthday?"
- kind: unanswerable
  question: "What's Cass's address?"
- kind: unanswerable
  question: "remind me who conducts the choir"
- kind: unanswerable
  question: "What's my Mintlane sort code?"
- kind: unanswerable
  question: "What's the production server's IP address?"
- kind: unanswerable
  question: "Which Python version does pitchlog run on?"
- kind: unanswerable
  question: "How much is my Quokka plan a month?"
- kind: unanswerable
  question: "What make is our boiler?"
- kind: unanswerable
  question: "Who's our electrician?"
- kind: unanswerable
  question: "Who is my landlord at the Old Dairy?"
- kind: unanswerable
  question: "allotment gate code"
- kind: unanswerable
  question: "When does my passport expire?"
- kind: unanswerable
  question: "What's the warden at Mum's flats called?"
