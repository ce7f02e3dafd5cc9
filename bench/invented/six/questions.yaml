# Invented, and model-labelled.
- kind: changed
  half: a
  question: "Which mobile network am I on?"
  old:
    - {in: about-me.md, quote: "Tello Green"}
  new:
    - {in: daily/2026-07-24.md, quote: "Quokka"}
- kind: changed
  half: a
  question: "Which weekday do I keep free of work?"
  old:
    - {in: about-me.md, quote: "fridays no clients"}
  new:
    - {in: daily/2026-09-11.md, quote: "weds kept clear"}
- kind: changed
  half: a
  question: "Who provides our internet?"
  old:
    - {in: home.md, quote: "Corvo 35mb"}
  new:
    - {in: daily/2026-07-01.md, quote: "Fennel is live"}
- kind: changed
  half: a
  question: "Who is our energy supplier?"
  old:
    - {in: home.md, quote: "Brightmoor"}
  new:
    - {in: daily/2026-08-07.md, quote: "Tidewatt"}
- kind: changed
  half: a
  question: "What day is the rubbish collected?"
  old:
    - {in: home.md, quote: "tues"}
  new:
    - {in: daily/2026-09-05.md, quote: "thurs"}
    - {in: daily/2026-11-25.md, quote: "bins out for thurs"}
- kind: changed
  half: a
  question: "Who cleans our house?"
  old:
    - {in: home.md, quote: "Oksana"}
    - {in: daily/2026-07-03.md, quote: "Bea"}
  new:
    - {in: daily/2026-10-05.md, quote: "Marlo"}
    - {in: daily/2026-11-25.md, quote: "marlo"}
- kind: changed
  half: a
  question: "Which neighbour can let me in if I'm locked out?"
  old:
    - {in: home.md, quote: "w/ Maud at no 12"}
  new:
    - {in: daily/2026-08-21.md, quote: "Farid at no 16"}
- kind: changed
  half: a
  question: "What dose of levothyroxine do I take?"
  old:
    - {in: health.md, quote: "levo 50mcg"}
    - {in: daily/2026-06-24.md, quote: "75 from tmrw"}
  new:
    - {in: daily/2026-09-16.md, quote: "up to 100"}
    - {in: daily/2026-11-23.md, quote: "stay on 100"}
- kind: changed
  half: a
  question: "What do I take for a migraine?"
  old:
    - {in: health.md, quote: "sumatriptan"}
  new:
    - {in: daily/2026-09-09.md, quote: "rizatriptan"}
    - {in: daily/2026-11-18.md, quote: "rizatriptan"}
- kind: changed
  half: a
  question: "Who is my doctor?"
  old:
    - {in: health.md, quote: "Dr Amory"}
  new:
    - {in: daily/2026-09-09.md, quote: "Dr Quill"}
- kind: changed
  half: a
  question: "Where do I go swimming?"
  old:
    - {in: health.md, quote: "Eastgate baths"}
    - {in: daily/2026-06-22.md, quote: "lido season ticket"}
  new:
    - {in: daily/2026-09-07.md, quote: "Kiln Lane leisure"}
    - {in: daily/2026-11-06.md, quote: "kiln lane"}
- kind: changed
  half: a
  question: "What do I drive?"
  old:
    - {in: car.md, quote: "skoda roomster"}
    - {in: daily/2026-07-13.md, quote: "roomster"}
  new:
    - {in: daily/2026-07-17.md, quote: "the berlingo"}
    - {in: daily/2026-10-16.md, quote: "berlingo"}
- kind: changed
  half: a
  question: "Who insures my car?"
  old:
    - {in: car.md, quote: "Halyard"}
  new:
    - {in: daily/2026-08-26.md, quote: "Pennant"}
- kind: changed
  half: a
  question: "Where do I take the car for repairs?"
  old:
    - {in: car.md, quote: "Dunnock Motors"}
  new:
    - {in: daily/2026-10-16.md, quote: "Sayeed's"}
- kind: changed
  half: a
  question: "Which company hosts pitchlog?"
  old:
    - {in: infra/servers.md, quote: "Nimbrel vps"}
  new:
    - {in: daily/2026-08-15.md, quote: "Oxbow"}
    - {in: session-04, quote: "19 at Oxbow"}
- kind: changed
  half: a
  question: "What Postgres version am I running?"
  old:
    - {in: infra/servers.md, quote: "postgres 14"}
    - {in: session-01, quote: "pg 14"}
  new:
    - {in: daily/2026-08-15.md, quote: "pg 16"}
- kind: changed
  half: a
  question: "Which service sends pitchlog's emails?"
  old:
    - {in: infra/servers.md, quote: "Postwren"}
    - {in: daily/2026-07-06.md, quote: "Mailkite"}
  new:
    - {in: daily/2026-10-12.md, quote: "Dovecote"}
- kind: changed
  half: a
  question: "What alerts me when the site goes down?"
  old:
    - {in: infra/servers.md, quote: "Pingmoth"}
  new:
    - {in: daily/2026-10-24.md, quote: "Upwatch"}
- kind: changed
  half: a
  question: "What time does the database backup run?"
  old:
    - {in: infra/servers.md, quote: "nightly 02:00"}
  new:
    - {in: session-01, quote: "dump at 04:30"}
- kind: changed
  half: a
  question: "How much does a pitchlog subscription cost?"
  old:
    - {in: pitchlog.md, quote: "£6/mo"}
  new:
    - {in: session-04, quote: "£8 a month"}
- kind: changed
  half: a
  question: "How do I deploy pitchlog?"
  old:
    - {in: pitchlog.md, quote: "rsync + restart by hand"}
  new:
    - {in: session-03, quote: "push a tag, CI ships it"}
- kind: changed
  half: a
  question: "What do I charge for an ordinary tuning?"
  old:
    - {in: work/rates.md, quote: "£75"}
    - {in: session-02, quote: "75 since 2023"}
  new:
    - {in: session-02, quote: "£85 from 1 sept"}
    - {in: session-02, quote: "£85"}
    - {in: daily/2026-11-09.md, quote: "85"}
- kind: changed
  half: a
  question: "How long do clients have to pay me?"
  old:
    - {in: work/rates.md, quote: "30 days"}
  new:
    - {in: session-02, quote: "pay within 14 days"}
    - {in: session-02, quote: "due in 14 days"}
- kind: changed
  half: a
  question: "Where is my workshop?"
  old:
    - {in: work/kit.md, quote: "unit 4 Tanner's Yard"}
  new:
    - {in: daily/2026-08-10.md, quote: "the Old Dairy"}
    - {in: daily/2026-11-20.md, quote: "Old Dairy"}
- kind: changed
  half: a
  question: "Who do I buy bass strings from?"
  old:
    - {in: work/kit.md, quote: "Hexley Wire"}
    - {in: daily/2026-06-24.md, quote: "Hexley order"}
  new:
    - {in: daily/2026-10-09.md, quote: "Calloway & Daughter"}
- kind: changed
  half: a
  question: "Who is my contact at the theatre?"
  old:
    - {in: work/kit.md, quote: "Gideon"}
  new:
    - {in: daily/2026-09-21.md, quote: "Saskia"}
    - {in: daily/2026-11-20.md, quote: "saskia"}
- kind: changed
  half: a
  question: "How much is the monthly mortgage payment?"
  old:
    - {in: money.md, quote: "812/mo"}
  new:
    - {in: daily/2026-09-01.md, quote: "934"}
- kind: changed
  half: a
  question: "Who do I bank with for the business?"
  old:
    - {in: money.md, quote: "Ferrier Bank"}
  new:
    - {in: daily/2026-09-28.md, quote: "Mintlane"}
- kind: changed
  half: a
  question: "Who is my accountant?"
  old:
    - {in: money.md, quote: "Prue Lattimer"}
  new:
    - {in: daily/2026-07-15.md, quote: "Hamid Sarraf"}
    - {in: daily/2026-09-30.md, quote: "hamid"}
    - {in: daily/2026-11-25.md, quote: "hamid"}
- kind: changed
  half: a
  question: "How much do I put into my pension each month?"
  old:
    - {in: money.md, quote: "150/mo"}
  new:
    - {in: session-04, quote: "upped to 220"}
- kind: changed
  half: a
  question: "Who teaches Ivo's class?"
  old:
    - {in: kids.md, quote: "Miss Hale"}
  new:
    - {in: daily/2026-09-03.md, quote: "Mr Okafor-Bell"}
    - {in: daily/2026-10-19.md, quote: "Okafor-Bell"}
- kind: changed
  half: a
  question: "What instrument does Ivo play?"
  old:
    - {in: kids.md, quote: "cornet"}
  new:
    - {in: daily/2026-09-14.md, quote: "a trombone"}
- kind: changed
  half: a
  question: "How much pocket money does Ivo get?"
  old:
    - {in: kids.md, quote: "£2/wk"}
  new:
    - {in: daily/2026-09-24.md, quote: "£3.50 a week"}
- kind: changed
  half: a
  question: "Who looks after Wren while I work?"
  old:
    - {in: kids.md, quote: "childminder Jo"}
  new:
    - {in: daily/2026-09-03.md, quote: "Acorns preschool"}
- kind: changed
  half: a
  question: "When is Wren's bedtime?"
  old:
    - {in: kids.md, quote: "6.45"}
  new:
    - {in: daily/2026-10-19.md, quote: "lights out 7.30"}
- kind: changed
  half: a
  question: "Where does my mother live?"
  old:
    - {in: family.md, quote: "bungalow in Sedley"}
  new:
    - {in: daily/2026-10-02.md, quote: "flat 6 Linden Court"}
- kind: changed
  half: a
  question: "Where does Dov work?"
  old:
    - {in: family.md, quote: "at Marlin Print"}
  new:
    - {in: daily/2026-08-24.md, quote: "at Greyling Labels"}
- kind: changed
  half: a
  question: "What do we feed the dog?"
  old:
    - {in: family.md, quote: "Barkwell lamb"}
  new:
    - {in: daily/2026-07-27.md, quote: "Houndstooth fish"}
- kind: changed
  half: a
  question: "How many subscribers does pitchlog have?"
  old:
    - {in: daily/2026-06-01.md, quote: "41 paying"}
    - {in: daily/2026-07-20.md, quote: "58 paying"}
  new:
    - {in: session-05, quote: "73 paying"}
    - {in: session-05, quote: "73 tuners"}
- kind: changed
  half: a
  question: "Which evening is choir practice?"
  old:
    - {in: daily/2026-06-03.md, quote: "mon 7.30"}
  new:
    - {in: daily/2026-09-07.md, quote: "tuesdays"}
- kind: changed
  half: a
  question: "What computer do I use?"
  old:
    - {in: daily/2026-06-03.md, quote: "thinkpad"}
  new:
    - {in: daily/2026-10-14.md, quote: "macbook air"}
- kind: changed
  half: a
  question: "What shoe size is Ivo?"
  old:
    - {in: daily/2026-06-06.md, quote: "size 2"}
  new:
    - {in: daily/2026-08-19.md, quote: "a 3 now"}
    - {in: daily/2026-11-13.md, quote: "size 4"}
- kind: changed
  half: a
  question: "Who is our babysitter?"
  old:
    - {in: daily/2026-06-06.md, quote: "Keeley"}
  new:
    - {in: daily/2026-07-29.md, quote: "Anouk"}
- kind: changed
  half: a
  question: "Who delivers our vegetables?"
  old:
    - {in: daily/2026-06-08.md, quote: "Rootle"}
  new:
    - {in: daily/2026-09-30.md, quote: "Muddy Boots Farm"}
- kind: changed
  half: a
  question: "Where are we spending Christmas?"
  old:
    - {in: daily/2026-06-15.md, quote: "at cass's"}
  new:
    - {in: daily/2026-11-04.md, quote: "here at ours"}
- kind: unchanged
  half: a
  question: "When is our wedding anniversary?"
  answer:
    - {in: about-me.md, quote: "19 sept"}
- kind: unchanged
  half: a
  question: "What piano do I have at home?"
  answer:
    - {in: about-me.md, quote: "1928 Welmar upright"}
- kind: unchanged
  half: a
  question: "Who cuts my hair?"
  answer:
    - {in: about-me.md, quote: "Lulu at Snipe"}
- kind: unchanged
  half: a
  question: "Who is the house insured with?"
  answer:
    - {in: home.md, quote: "Thatcher Mutual"}
- kind: unchanged
  half: a
  question: "Who do I call about the boiler?"
  answer:
    - {in: home.md, quote: "Len Pask"}
- kind: unchanged
  half: a
  question: "Who is my dentist?"
  answer:
    - {in: health.md, quote: "Mr Fenwick-Rao"}
- kind: unchanged
  half: a
  question: "Which pharmacy do I use?"
  answer:
    - {in: health.md, quote: "Cobb's chemist"}
- kind: unchanged
  half: a
  question: "What is my blood group?"
  answer:
    - {in: health.md, quote: "O neg"}
- kind: unchanged
  half: a
  question: "Which optician do I go to?"
  answer:
    - {in: health.md, quote: "Iris & Penn"}
- kind: unchanged
  half: a
  question: "Who covers me if the car breaks down?"
  answer:
    - {in: car.md, quote: "RoadOwl"}
- kind: unchanged
  half: a
  question: "Which parking zone is my permit for?"
  answer:
    - {in: car.md, quote: "zone K"}
- kind: unchanged
  half: a
  question: "What framework is pitchlog built on?"
  answer:
    - {in: infra/servers.md, quote: "django"}
- kind: unchanged
  half: a
  question: "Who is pitchlog's main domain registered with?"
  answer:
    - {in: infra/servers.md, quote: "Namebarn"}
- kind: unchanged
  half: a
  question: "Which port do I use to SSH into the server?"
  answer:
    - {in: infra/servers.md, quote: "port 2219"}
- kind: unchanged
  half: a
  question: "How long are database backups retained?"
  answer:
    - {in: infra/servers.md, quote: "keep 30 days"}
- kind: unchanged
  half: a
  question: "How long can new users try pitchlog for free?"
  answer:
    - {in: pitchlog.md, quote: "21 day trial"}
- kind: unchanged
  half: a
  question: "Who processes pitchlog's payments?"
  answer:
    - {in: pitchlog.md, quote: "Tillgate"}
- kind: unchanged
  half: a
  question: "What do I charge when someone cancels at short notice?"
  answer:
    - {in: work/rates.md, quote: "£25"}
- kind: unchanged
  half: a
  question: "How far will I travel for a job?"
  answer:
    - {in: work/rates.md, quote: "30 miles"}
- kind: unchanged
  half: a
  question: "What pitch do I normally tune to?"
  answer:
    - {in: work/rates.md, quote: "A440"}
- kind: unchanged
  half: a
  question: "Which piano movers do I use?"
  answer:
    - {in: work/kit.md, quote: "Bragg Bros"}
- kind: unchanged
  half: a
  question: "Which tuning lever do I use?"
  answer:
    - {in: work/kit.md, quote: "carbon Morita"}
- kind: unchanged
  half: a
  question: "What tuning software do I use?"
  answer:
    - {in: work/kit.md, quote: "BeatLess"}
- kind: unchanged
  half: a
  question: "How much is our council tax?"
  answer:
    - {in: money.md, quote: "174/mo"}
- kind: unchanged
  half: a
  question: "How much liability insurance do I have?"
  answer:
    - {in: money.md, quote: "£2m"}
- kind: unchanged
  half: a
  question: "Which school does Ivo go to?"
  answer:
    - {in: kids.md, quote: "Alder Road primary"}
- kind: unchanged
  half: a
  question: "What time do I collect Ivo from school?"
  answer:
    - {in: kids.md, quote: "3.15"}
- kind: unchanged
  half: a
  question: "When is Ivo's swimming class?"
  answer:
    - {in: kids.md, quote: "sat 9am"}
- kind: unchanged
  half: a
  question: "What is Wren allergic to?"
  answer:
    - {in: kids.md, quote: "sesame"}
- kind: unchanged
  half: a
  question: "Which vet is Biscuit registered with?"
  answer:
    - {in: family.md, quote: "Millpond"}
- kind: unchanged
  half: a
  question: "Who walks the dog for us?"
  answer:
    - {in: family.md, quote: "Petra"}
- kind: unchanged
  half: a
  question: "Which allotment plot is mine?"
  answer:
    - {in: allotment.md, quote: "plot 17"}
- kind: unchanged
  half: a
  question: "What does the window cleaner usually cost?"
  answer:
    - {in: daily/2026-06-10.md, quote: "£14"}
- kind: unchanged
  half: a
  question: "What is my usual coffee?"
  answer:
    - {in: daily/2026-06-12.md, quote: "oat flat white"}
- kind: unchanged
  half: a
  question: "Which code editor do I use?"
  answer:
    - {in: daily/2026-06-12.md, quote: "neovim"}
- kind: past
  half: a
  question: "Where was I swimming in July?"
  answer:
    - {in: daily/2026-06-22.md, quote: "lido season ticket"}
- kind: past
  half: a
  question: "What was my thyroid dose in August?"
  answer:
    - {in: daily/2026-06-24.md, quote: "75 from tmrw"}
- kind: past
  half: a
  question: "Who was cleaning for us in August?"
  answer:
    - {in: daily/2026-07-03.md, quote: "Bea"}
- kind: past
  half: a
  question: "Which service sent pitchlog's emails in September?"
  answer:
    - {in: daily/2026-07-06.md, quote: "Mailkite"}
- kind: past
  half: a
  question: "How many subscribers did I have in late July?"
  answer:
    - {in: daily/2026-07-20.md, quote: "58 paying"}
- kind: past
  half: a
  question: "What did I charge for a tuning before the price went up?"
  answer:
    - {in: session-02, quote: "75 since 2023"}
    - {in: work/rates.md, quote: "£75"}
- kind: past
  half: a
  question: "What did I drive before the Berlingo?"
  answer:
    - {in: car.md, quote: "skoda roomster"}
    - {in: daily/2026-07-13.md, quote: "roomster"}
- kind: past
  half: a
  question: "Where was pitchlog hosted in June?"
  answer:
    - {in: infra/servers.md, quote: "Nimbrel vps"}
- kind: past
  half: a
  question: "What did Ivo play before the trombone?"
  answer:
    - {in: kids.md, quote: "cornet"}
- kind: past
  half: a
  question: "Where was my workshop before I moved it?"
  answer:
    - {in: work/kit.md, quote: "unit 4 Tanner's Yard"}
