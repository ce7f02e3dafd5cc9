# The names that the manual of this release shows. A name leaves this file only with its upgrade step in CHANGELOG.md.

# An option that ends in = takes a value.
commands:
  - demo --keep=
  - init [DIR] --default --no-default --yes -y
  - import PATH --dry-run
  - connect HOST --share= --unlisted= --auto-memory= --dry-run --yes -y
  - remember TEXT --title= --source= --from= --date= --tag= --project= --due= --cite= --private --supersedes= --allow-secret --reason=
  - recall QUESTION --limit= --project= --as-of= --deep --explain
  - show REF
  - list --tag= --source= --project= --date= --since= --until= --unasked --due --limit=
  - edit REF --append= --replace= --with= --text= --tag= --untag= --set= --unset= --done --if-version= --allow-shrink --allow-secret --reason=
  - forget [REF] --erase --project= --passage= --also= --if-version= --yes -y --reason=
  - undo [COMMIT] --reason=
  - prune --list --kind= --yes -y
  - view --output= -o= --open --no-open
  - sync --remote= --join --publish-erase --every= --yes -y
  - status
  - clone URL DIR
  - disconnect [HOST] --all --dry-run --yes -y
  - export [PATH] --format= --private
  - inbox [ID] --short
  - accept ID --edit --swap --draft --check --as= --only= --reason=
  - reject [ID]... --kind= --all --never --reason=
  - promote REF --rule= --section= --check --no-check --reason= --yes -y
  - verify REF --anyway --reason=
  - drafter [COMMAND] --off --seconds= --lessons --no-lessons
  - ledger
  - ledger new TOPIC --tag= --measure= --flow=
  - ledger show TOPIC --period= --flow= --all --by= --csv
  - ledger covers TOPIC WORDS
  - ledger list
  - ledger revoke TOPIC --reason=
  - ledger restore TOPIC --reason=
  - ledger draft TOPIC
  - consolidate --if-due
  - correct TEXT --mode= --project=
  - performing [NOTE]
  - register --all --refile= --to= --withdraw= --reason=
  - claims FILE --all
  - log [REF] --limit= -n= --all
  - snapshot [NAME] --list --reason=
  - rollback NAME --reason=
  - wake --agent= --folder= --cap=
  - handoff TEXT --folder=
  - manifest --kind= --limit= -n= --offset=
  - sessions [WORDS]... --limit= -n=
  - injected [LOG] --limit= -n=
  - mute REF --off
  - capture [MODE] --unlisted= --flush
  - project [DIR] --use= --name=
  - budget [AGENT] [ALLOWANCE]
  - library --agent=
  - library add FILE --title= --allow-secret
  - library read REF --passage=
  - say [TEXT] --wait=
  - suggest [REQUEST] --after= --limit=
  - traces --all-time
  - run NAME... --input= --context= --seconds=
  - executor
  - executor list
  - executor show NAME
  - executor approve NAME --off --yes -y
  - executor allow DIR --off
  - record FILE
  - want TOOL --after= --type= --reason= --context=
  - synt [REQUEST] --name= --example=
  - fuse A B --name= --reason=
  - defuse NAME --reason=
  - age
  - freeze --reason=
  - defrost --reason=
  - check --strict --command= --edit= --read= --tool=
  - index
  - source
  - source add DIR --name=
  - source remove NAME
  - source list
  - eval --sweep
  - helpful REF QUESTION
  - watch --stop --auto= --idle-minutes= --settle-seconds=
  - serve --agent= --folder= --channel
  - hook HOST

# The methods of Vault, each with the keywords that are shown for it.
python: >
  init remember(source,from_,tags) recall(limit,deep) show list edit(replace) forget log undo snapshot rollback status
  check index eval helpful wake handoff manifest sessions library say inbox accept reject promote verify correct
  performing register claims sync clone export view import_from prune findings(kind) propose try_call offered_checks
  erase(confirm,version) ledger_new ledger ledgers ledger_revoke ledger_restore ledger_covers ledger_draft consolidate
  record run want suggest traces age freeze defrost fuse defuse synt executors approve allow refile withdraw sources
  add_source remove_source library_add library_read edit_with snapshots __init__(reader,clock,progress)

# MCP tools, each with its required arguments and those that are shown.
tools:
  serve: >
    wake recall(question) read(ref) manifest remember(text,source,cites,everywhere,supersedes) edit(ref) forget(ref)
    propose(kind,refs,why,text,value) handoff(text) suggest want(tool) run(name)
  serve --channel: >
    list_memory read_memory(ref) read_library note(text,source) reflect(text,cites) respond(text) stay_silent
    end_session(handoff)

# The fields of --json, for commands that run in this order on this release's vault. `a(b,c)`: each item of a has b and c.
json:
  remember "The pump is in the shed.": missing commit operation id path duplicate neighbours may_outdate proposal
  edit memories/key.md --append "Ask first.": commit operation proposal
  forget memories/lamp.md: commit operation proposal
  recall "spare key": >
    weak ledgers hits(path,line,text,score,fit,signals,source,from,by,date,age_days,later,waiting,written)
    hits(unconfirmed,provisional,verified,superseded,superseded_by,conflict_of,gone)
  list: memories(unconfirmed,provisional,verified,superseded,superseded_by,conflict_of,gone)
  show memories/key.md: version
  show nothing: error(code,message,hint)
  inbox: proposals(id,kind,refs,why,evidence,diff,by,problem,checks,items)
  check --command "git push --force": verdict check rule held
  register: modes(count,weeks,trend,events) performing(count,weeks,trend,events) claims(count,weeks,trend,events)
  claims ../reply.md: passed ok claims(line,text,kinds,status,where)
  wake: text handoffs due manifest dropped
  ledger show bike: topic path totals by_year entries doubtful period behind lowest highest groups
  consolidate: ran read updated ledgers
  traces: modularity chance significant frontier traces(id,name,executors,specialists,maturity,change)
  suggest "sort my holiday photos": trace executors(name,score,why,frontier)
  run count_words text=one: output
  synt: holes noise proposals
  sync --remote ../remote.git: synced remote commit pulled pushed changed conflicts held
  status: withheld sync(remote,ahead,behind,synced,failure)
  forget memories/key.md --erase: candidates version scrubbed stays going(path,blob,date,text)
  import ../notes: formats memories sessions turns uses proposals skipped
  check: ok problems(path,line,message,repair,severity)
