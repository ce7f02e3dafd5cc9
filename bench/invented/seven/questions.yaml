# Invented, and model-labelled.
- kind: changed
  half: b
  question: "Which crew am I on?"
  old:
    - {in: work.md, quote: "B crew"}
  new:
    - {in: daily/2026-09-01.md, quote: "D crew"}
- kind: changed
  half: b
  question: "Who do I report to at work?"
  old:
    - {in: work.md, quote: "Gordon Plaskett"}
    - {in: daily/2026-07-06.md, quote: "Anneke has us"}
    - {in: daily/2026-07-16.md, quote: "anneke ok'd"}
  new:
    - {in: daily/2026-10-02.md, quote: "Folarin"}
- kind: changed
  half: b
  question: "Which production line do I work on?"
  old:
    - {in: work.md, quote: "line 2"}
    - {in: daily/2026-06-08.md, quote: "l2 jammed"}
  new:
    - {in: daily/2026-08-03.md, quote: "line 5"}
- kind: changed
  half: b
  question: "What's my hourly wage?"
  old:
    - {in: work.md, quote: "16.40/hr"}
  new:
    - {in: daily/2026-08-27.md, quote: "17.15"}
- kind: changed
  half: b
  question: "What's my locker number?"
  old:
    - {in: work.md, quote: "locker 114"}
  new:
    - {in: daily/2026-09-01.md, quote: "locker 37"}
- kind: changed
  half: b
  question: "Where do I leave the car at work?"
  old:
    - {in: work.md, quote: "north lot"}
  new:
    - {in: daily/2026-07-14.md, quote: "gate 3 gravel"}
- kind: changed
  half: b
  question: "Who is my union representative?"
  old:
    - {in: work.md, quote: "Baz"}
  new:
    - {in: daily/2026-10-24.md, quote: "Shona voted in"}
- kind: changed
  half: b
  question: "When in the month do my wages arrive?"
  old:
    - {in: work.md, quote: "on the 28th"}
  new:
    - {in: daily/2026-10-15.md, quote: "15th from here on"}
- kind: changed
  half: b
  question: "Who do I carpool with?"
  old:
    - {in: people.md, quote: "lift share w Kemal"}
  new:
    - {in: daily/2026-08-21.md, quote: "Wren picks me up"}
- kind: changed
  half: b
  question: "How much of my pay goes into my pension?"
  old:
    - {in: money.md, quote: "5%"}
  new:
    - {in: daily/2026-11-13.md, quote: "up to 7%"}
- kind: changed
  half: b
  question: "What time does my day shift begin?"
  old:
    - {in: work.md, quote: "start 0600"}
  new:
    - {in: daily/2026-11-02.md, quote: "7 till 7"}
- kind: changed
  half: b
  question: "How do I tell work I'm ill?"
  old:
    - {in: work.md, quote: "ring gatehouse"}
  new:
    - {in: daily/2026-10-12.md, quote: "via Rotaly app"}
- kind: changed
  half: b
  question: "Who is my doctor?"
  old:
    - {in: health.md, quote: "Dr Amory"}
  new:
    - {in: daily/2026-09-09.md, quote: "Dr Selvan's list"}
- kind: changed
  half: b
  question: "What dose of thyroid medicine do I take?"
  old:
    - {in: health.md, quote: "levo 50mcg"}
    - {in: daily/2026-06-20.md, quote: "75 from tmrw"}
  new:
    - {in: daily/2026-09-09.md, quote: "up to 100"}
- kind: changed
  half: b
  question: "Which dentist do I go to?"
  old:
    - {in: health.md, quote: "Quayside Dental"}
  new:
    - {in: daily/2026-10-06.md, quote: "Tolley Rd dental"}
- kind: changed
  half: b
  question: "Which gym do I belong to?"
  old:
    - {in: health.md, quote: "Ironworks"}
    - {in: daily/2026-07-04.md, quote: "ironworks"}
  new:
    - {in: daily/2026-09-03.md, quote: "Lido Fitness"}
- kind: changed
  half: b
  question: "What kind of milk do I use?"
  old:
    - {in: about-me.md, quote: "semi skimmed"}
  new:
    - {in: daily/2026-07-16.md, quote: "oat"}
- kind: changed
  half: b
  question: "Where do I collect my prescriptions?"
  old:
    - {in: health.md, quote: "Cawdle's chemist"}
  new:
    - {in: daily/2026-10-20.md, quote: "Bridge Pharmacy"}
- kind: changed
  half: b
  question: "Who is Dad's carer?"
  old:
    - {in: dad.md, quote: "Joyce"}
    - {in: daily/2026-06-10.md, quote: "joyce"}
    - {in: daily/2026-07-20.md, quote: "Marlon"}
  new:
    - {in: daily/2026-11-04.md, quote: "Ilse"}
- kind: changed
  half: b
  question: "How often do the carers visit Dad each day?"
  old:
    - {in: dad.md, quote: "mornings only"}
  new:
    - {in: daily/2026-08-09.md, quote: "am + pm calls"}
- kind: changed
  half: b
  question: "Which blood thinner does Dad take?"
  old:
    - {in: dad.md, quote: "warfarin"}
    - {in: dad-log.md, quote: "warfarin same dose"}
  new:
    - {in: dad-log.md, quote: "apixaban from tonight"}
- kind: changed
  half: b
  question: "What day does Dad go to the day centre?"
  old:
    - {in: dad.md, quote: "tuesdays"}
  new:
    - {in: daily/2026-10-04.md, quote: "fridays"}
- kind: changed
  half: b
  question: "Who supplies Dad's meals?"
  old:
    - {in: dad.md, quote: "Platewise"}
  new:
    - {in: daily/2026-09-11.md, quote: "Nan's Table"}
- kind: changed
  half: b
  question: "What does Dad use to help him walk?"
  old:
    - {in: dad.md, quote: "stick"}
  new:
    - {in: dad-log.md, quote: "rollator"}
- kind: changed
  half: b
  question: "Which room does Dad sleep in?"
  old:
    - {in: dad.md, quote: "upstairs back room"}
  new:
    - {in: daily/2026-08-07.md, quote: "dad's bed down to dining room"}
- kind: changed
  half: b
  question: "Which neighbour can let me into Dad's house?"
  old:
    - {in: dad.md, quote: "Mrs Okell no 6"}
  new:
    - {in: daily/2026-09-24.md, quote: "Sunil at no 2"}
- kind: changed
  half: b
  question: "Who looks after Dad's garden?"
  old:
    - {in: daily/2026-06-24.md, quote: "Nev did dad's lawn"}
  new:
    - {in: daily/2026-10-28.md, quote: "Bev's lad Arlo"}
- kind: changed
  half: b
  question: "When do I usually phone my brother?"
  old:
    - {in: people.md, quote: "sundays"}
  new:
    - {in: session-03, quote: "thurs eves"}
- kind: changed
  half: b
  question: "Where does my brother live?"
  old:
    - {in: people.md, quote: "Leeds"}
  new:
    - {in: daily/2026-09-13.md, quote: "Dundee"}
- kind: changed
  half: b
  question: "Which newspaper does Dad read?"
  old:
    - {in: daily/2026-06-22.md, quote: "the Courier"}
  new:
    - {in: daily/2026-11-07.md, quote: "the Estuary Post"}
- kind: changed
  half: b
  question: "What do I feed the dog?"
  old:
    - {in: tuppence.md, quote: "Barkfield lamb"}
    - {in: daily/2026-07-02.md, quote: "Houndly salmon"}
  new:
    - {in: daily/2026-10-10.md, quote: "Moorside venison"}
- kind: changed
  half: b
  question: "Which vet does Tuppence go to?"
  old:
    - {in: tuppence.md, quote: "Millrace"}
  new:
    - {in: daily/2026-08-25.md, quote: "Ash Lane vets"}
- kind: changed
  half: b
  question: "How heavy is my dog?"
  old:
    - {in: tuppence.md, quote: "21.4kg"}
  new:
    - {in: daily/2026-11-11.md, quote: "22.8"}
- kind: changed
  half: b
  question: "Who takes the dog out while I'm working?"
  old:
    - {in: tuppence.md, quote: "Posy walks her"}
  new:
    - {in: daily/2026-09-30.md, quote: "Gethin"}
- kind: changed
  half: b
  question: "Who is my pet insurance with?"
  old:
    - {in: tuppence.md, quote: "Pawsure"}
  new:
    - {in: daily/2026-10-17.md, quote: "Fetchcover"}
- kind: changed
  half: b
  question: "What flea treatment does Tuppence get?"
  old:
    - {in: tuppence.md, quote: "spot-on, monthly"}
  new:
    - {in: daily/2026-10-10.md, quote: "chewable every 12 wks"}
- kind: changed
  half: b
  question: "Which evening does my archery club meet?"
  old:
    - {in: archery.md, quote: "weds 7pm"}
  new:
    - {in: daily/2026-09-07.md, quote: "mondays from tonight"}
- kind: changed
  half: b
  question: "Who handles the club's money?"
  old:
    - {in: archery.md, quote: "Hamish (treas)"}
  new:
    - {in: daily/2026-09-05.md, quote: "Priya took the books"}
- kind: changed
  half: b
  question: "How much is my archery membership?"
  old:
    - {in: archery.md, quote: "£14/mo"}
    - {in: daily/2026-06-14.md, quote: "14 subs"}
  new:
    - {in: daily/2026-09-05.md, quote: "£17"}
- kind: changed
  half: b
  question: "What's the draw weight of my bow?"
  old:
    - {in: archery.md, quote: "28lb limbs"}
    - {in: daily/2026-09-26.md, quote: "30lb limbs"}
  new:
    - {in: daily/2026-11-23.md, quote: "32s"}
- kind: changed
  half: b
  question: "What's my job on the club committee?"
  old:
    - {in: archery.md, quote: "kit officer"}
  new:
    - {in: daily/2026-09-05.md, quote: "secretary"}
- kind: changed
  half: b
  question: "What's my highest Portsmouth score?"
  old:
    - {in: archery.md, quote: "pb 512"}
    - {in: scores.md, quote: "524, best ever"}
  new:
    - {in: scores.md, quote: "531"}
- kind: changed
  half: b
  question: "Where does the club shoot indoors?"
  old:
    - {in: archery.md, quote: "scout hut"}
  new:
    - {in: daily/2026-09-28.md, quote: "St Brannoc's gym"}
- kind: changed
  half: b
  question: "What arrows do I shoot?"
  old:
    - {in: archery.md, quote: "ali 1816s"}
  new:
    - {in: daily/2026-11-09.md, quote: "carbon 700s"}
- kind: changed
  half: b
  question: "What operating system is my server running?"
  old:
    - {in: server.md, quote: "ubuntu 22.04"}
  new:
    - {in: daily/2026-07-12.md, quote: "debian 13"}
- kind: changed
  half: b
  question: "How much memory does my server have?"
  old:
    - {in: server.md, quote: "8gb"}
  new:
    - {in: daily/2026-06-26.md, quote: "all 32gb"}
- kind: changed
  half: b
  question: "Which service holds my remote backups?"
  old:
    - {in: server.md, quote: "Coldcrate"}
  new:
    - {in: session-01, quote: "Stowbox"}
- kind: changed
  half: b
  question: "What time does my backup job start?"
  old:
    - {in: server.md, quote: "0300"}
  new:
    - {in: session-01, quote: "11:30"}
- kind: changed
  half: b
  question: "What media server software do I use?"
  old:
    - {in: server.md, quote: "plex"}
  new:
    - {in: daily/2026-07-26.md, quote: "jellyfin"}
- kind: changed
  half: b
  question: "What's my server's address on the home network?"
  old:
    - {in: server.md, quote: "192.168.1.40"}
  new:
    - {in: daily/2026-08-18.md, quote: "10.20.0.5"}
- kind: changed
  half: b
  question: "What router do I have?"
  old:
    - {in: house.md, quote: "white isp box"}
  new:
    - {in: daily/2026-08-18.md, quote: "mikrotik"}
- kind: changed
  half: b
  question: "Who is my internet provider?"
  old:
    - {in: bills.md, quote: "Corvid Telecom"}
  new:
    - {in: daily/2026-08-11.md, quote: "Glimmerline is live"}
- kind: changed
  half: b
  question: "Who is my domain registered with?"
  old:
    - {in: server.md, quote: "Namewick"}
  new:
    - {in: session-04, quote: "Dotharbour"}
- kind: changed
  half: b
  question: "Who supplies my energy?"
  old:
    - {in: bills.md, quote: "Voltmere"}
  new:
    - {in: session-02, quote: "Tidewatt"}
- kind: changed
  half: b
  question: "How much do I pay my landlord each month?"
  old:
    - {in: bills.md, quote: "695"}
  new:
    - {in: daily/2026-08-01.md, quote: "730 rent"}
- kind: changed
  half: b
  question: "What car do I own?"
  old:
    - {in: about-me.md, quote: "green fabia"}
  new:
    - {in: daily/2026-09-17.md, quote: "silver jazz"}
- kind: changed
  half: b
  question: "Which network is my phone on?"
  old:
    - {in: about-me.md, quote: "Pipit, 12/mo"}
  new:
    - {in: daily/2026-07-08.md, quote: "Tellow sim"}
- kind: changed
  half: b
  question: "What day is my rubbish picked up?"
  old:
    - {in: house.md, quote: "thurs"}
  new:
    - {in: daily/2026-06-30.md, quote: "monday collection"}
- kind: changed
  half: b
  question: "Who cuts my hair?"
  old:
    - {in: about-me.md, quote: "Lorna at Snipe"}
  new:
    - {in: daily/2026-07-30.md, quote: "Dee on Fish St"}
- kind: changed
  half: b
  question: "How much do I put aside each month?"
  old:
    - {in: money.md, quote: "£100 to savings"}
    - {in: session-02, quote: "40 a month"}
  new:
    - {in: session-05, quote: "£75 monthly"}
- kind: unchanged
  half: b
  question: "What's my home address?"
  answer:
    - {in: about-me.md, quote: "9 cobble rise"}
- kind: unchanged
  half: b
  question: "Who is my employer?"
  answer:
    - {in: about-me.md, quote: "Brennock Glass"}
- kind: unchanged
  half: b
  question: "What's my shift pattern?"
  answer:
    - {in: about-me.md, quote: "4 on 4 off"}
- kind: unchanged
  half: b
  question: "Who should be called if something happens to me?"
  answer:
    - {in: about-me.md, quote: "cousin Rhian"}
- kind: unchanged
  half: b
  question: "What number do I clock in with?"
  answer:
    - {in: work.md, quote: "clock no 5082"}
- kind: unchanged
  half: b
  question: "How much annual leave do I get?"
  answer:
    - {in: work.md, quote: "22 shifts"}
- kind: unchanged
  half: b
  question: "What size work footwear do I take?"
  answer:
    - {in: work.md, quote: "size 6"}
- kind: unchanged
  half: b
  question: "Which GP practice am I registered at?"
  answer:
    - {in: health.md, quote: "Weir St surgery"}
- kind: unchanged
  half: b
  question: "Which medicine am I allergic to?"
  answer:
    - {in: health.md, quote: "penicillin"}
- kind: unchanged
  half: b
  question: "Who is my optician?"
  answer:
    - {in: health.md, quote: "Orrell & Finch"}
- kind: unchanged
  half: b
  question: "What's my blood group?"
  answer:
    - {in: health.md, quote: "blood A neg"}
- kind: unchanged
  half: b
  question: "Where does Dad live?"
  answer:
    - {in: dad.md, quote: "4 Teasel Ct"}
- kind: unchanged
  half: b
  question: "Which company provides Dad's care?"
  answer:
    - {in: dad.md, quote: "Hearthway"}
    - {in: daily/2026-08-09.md, quote: "hearthway"}
- kind: unchanged
  half: b
  question: "How much ramipril is Dad on?"
  answer:
    - {in: dad.md, quote: "ramipril 5mg"}
- kind: unchanged
  half: b
  question: "Which side does Dad wear his hearing aid?"
  answer:
    - {in: dad.md, quote: "left ear"}
- kind: unchanged
  half: b
  question: "Who has power of attorney for Dad?"
  answer:
    - {in: dad.md, quote: "me, sole"}
- kind: unchanged
  half: b
  question: "How many times a day do I feed Tuppence?"
  answer:
    - {in: tuppence.md, quote: "2 meals a day"}
- kind: unchanged
  half: b
  question: "Which meat can't my dog eat?"
  answer:
    - {in: tuppence.md, quote: "no chicken"}
- kind: unchanged
  half: b
  question: "Where does the dog board when I go away?"
  answer:
    - {in: tuppence.md, quote: "Larch Farm kennels"}
    - {in: daily/2026-08-13.md, quote: "larch farm"}
- kind: unchanged
  half: b
  question: "Which archery club am I a member of?"
  answer:
    - {in: archery.md, quote: "Ostwick Bowmen"}
- kind: unchanged
  half: b
  question: "Who teaches me archery?"
  answer:
    - {in: archery.md, quote: "Maud"}
- kind: unchanged
  half: b
  question: "What type of bow do I shoot?"
  answer:
    - {in: archery.md, quote: "recurve"}
- kind: unchanged
  half: b
  question: "What's my home server called?"
  answer:
    - {in: server.md, quote: "pantry"}
- kind: unchanged
  half: b
  question: "What drives are in my server?"
  answer:
    - {in: server.md, quote: "2x4tb mirror"}
- kind: unchanged
  half: b
  question: "What blocks adverts on my network?"
  answer:
    - {in: server.md, quote: "pihole"}
    - {in: session-01, quote: "pihole stays"}
- kind: unchanged
  half: b
  question: "Where in the house do I keep the server?"
  answer:
    - {in: server.md, quote: "under the stairs"}
- kind: unchanged
  half: b
  question: "Who is my landlord?"
  answer:
    - {in: bills.md, quote: "Mr Thackray"}
- kind: unchanged
  half: b
  question: "Who insures my car?"
  answer:
    - {in: bills.md, quote: "Axlegate"}
    - {in: daily/2026-09-17.md, quote: "swapped car on axlegate"}
- kind: unchanged
  half: b
  question: "Who are my belongings insured with?"
  answer:
    - {in: bills.md, quote: "Thimble Mutual"}
- kind: unchanged
  half: b
  question: "Which council tax band is my house in?"
  answer:
    - {in: bills.md, quote: "band B"}
- kind: unchanged
  half: b
  question: "Where do I turn off the water at home?"
  answer:
    - {in: house.md, quote: "behind washer"}
- kind: unchanged
  half: b
  question: "Who services my boiler?"
  answer:
    - {in: house.md, quote: "Idris"}
    - {in: daily/2026-10-22.md, quote: "idris for the service"}
- kind: unchanged
  half: b
  question: "What does my window cleaner charge?"
  answer:
    - {in: house.md, quote: "£8 a go"}
- kind: unchanged
  half: b
  question: "Which garage do I normally take the car to?"
  answer:
    - {in: house.md, quote: "Dunmow's"}
- kind: unchanged
  half: b
  question: "When is my niece's birthday?"
  answer:
    - {in: people.md, quote: "12 oct"}
- kind: unchanged
  half: b
  question: "What instrument does Freya play?"
  answer:
    - {in: people.md, quote: "cello"}
- kind: unchanged
  half: b
  question: "Who are my neighbours?"
  answer:
    - {in: people.md, quote: "the Pellows"}
    - {in: daily/2026-11-05.md, quote: "pellows"}
- kind: unchanged
  half: b
  question: "Who do I bank with?"
  answer:
    - {in: money.md, quote: "Fenland Union"}
- kind: unchanged
  half: b
  question: "Which charity do I donate to regularly?"
  answer:
    - {in: money.md, quote: "lifeboats"}
- kind: unchanged
  half: b
  question: "Which supermarket do I normally use?"
  answer:
    - {in: money.md, quote: "Grocerly"}
- kind: past
  half: b
  question: "Which line was I working on in June?"
  answer:
    - {in: work.md, quote: "line 2"}
    - {in: daily/2026-06-08.md, quote: "l2 jammed"}
- kind: past
  half: b
  question: "What did I earn an hour before the raise?"
  answer:
    - {in: work.md, quote: "16.40/hr"}
- kind: past
  half: b
  question: "What thyroid dose was I on at the start of June?"
  answer:
    - {in: health.md, quote: "levo 50mcg"}
- kind: past
  half: b
  question: "Which gym was I using in July?"
  answer:
    - {in: health.md, quote: "Ironworks"}
    - {in: daily/2026-07-04.md, quote: "ironworks"}
- kind: past
  half: b
  question: "What blood thinner did Dad take before his current one?"
  answer:
    - {in: dad.md, quote: "warfarin"}
    - {in: dad-log.md, quote: "warfarin same dose"}
- kind: past
  half: b
  question: "Which vet did Tuppence go to before we switched?"
  answer:
    - {in: tuppence.md, quote: "Millrace"}
    - {in: daily/2026-08-25.md, quote: "millrace"}
- kind: past
  half: b
  question: "Where did my remote backups go in July?"
  answer:
    - {in: server.md, quote: "Coldcrate"}
    - {in: session-01, quote: "coldcrate"}
- kind: past
  half: b
  question: "What was my rent before it went up?"
  answer:
    - {in: bills.md, quote: "695"}
- kind: past
  half: b
  question: "Who provided my internet before the fibre went in?"
  answer:
    - {in: bills.md, quote: "Corvid Telecom"}
- kind: past
  half: b
  question: "Who was my manager in August?"
  answer:
    - {in: daily/2026-07-06.md, quote: "Anneke has us"}
    - {in: daily/2026-07-16.md, quote: "anneke ok'd"}
