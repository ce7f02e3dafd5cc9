"""An invented vault with every kind of file. `releases.py` has a release write it, once."""

import json

from exports import Transcript, chatgpt, import_chat
from hosts import Host, repository
from machines import bare, clone
from support import Terminal, read, write
from toolbox import script, some_uses, use

from memtool import Reader, Vault

SETTINGS = """format: 1
model: none
check_claims: true
mnestome: {half_life: 30}
rules:
  - {folder: Diary, private: true}
  - {folder: Templates, ignore: true}
"""
CHARTER = """# Charter

This vault is invented.

- Say when you do not know.
- Never force-push.
  - deny command: `git push *--force*`
- Ask before you touch a migration.
  - ask edit: `db/migrations/**`
- Leave the keys alone.
  - deny read: `**/.env`
  - deny tool: `mcp__keys__*`
"""


def write_full_vault(scratch):
    """Returns the vault's folder."""
    folder = scratch / "full"
    write(folder, "memtool.yaml", SETTINGS)
    write(folder, "charter.md", CHARTER)
    vault = Vault(Vault.init(folder).path)
    for add in (_notes, _sessions, _imports, _ledgers, _proposals, _mnestome, _erasures, _conflicts):
        add(vault, scratch)
    vault.undo(vault.forget("bins-1.md").operation)
    vault.edit("memories/key.md", replace=("blue", "green"))
    return folder


def _notes(vault, scratch):
    write(vault, "Diary/june.md", "I slept badly all through the week.\r\n")
    write(vault, "Templates/day.md", "# Today\n")
    key = vault.remember("The spare key is in the blue tin.", title="Key", tags=["home"])
    vault.remember("The results of the scan came back.", title="Scan", private=True)
    vault.remember("The till restarts at night.", title="Till", project="shop")
    vault.remember("Keys get lost here.", source="inferred", cites=[key.id])
    vault.remember("Return the ladder.", due="2026-07-01")
    vault.remember("The gate is red.", supersedes=[vault.remember("The gate is white.").id])
    vault.verify(vault.remember("The meter is in the cellar.", source="read", from_="the lease").id)
    vault.snapshot("early")
    write(vault, "withheld.md", "Monday.\n\nI slept badly all through the week.\n")
    vault.promote(vault.remember("Never run `npm publish`.", project="shop").id, check=True)
    vault.helpful(key.id, "Where is the spare key?")
    vault.library_read(vault.library_add("A garden is slow.\n" * 150, title="Gardens").path)
    Terminal(vault.path)("mute", key.id)
    Terminal(vault.path)("budget", "host", "20000 per 6h")


def _sessions(vault, scratch):
    shop = repository(scratch / "shop")
    host = Host(vault, shop)
    host.start()
    host.prompt("Rename the cart module.")
    host.send("PostToolUse", tool_name="Read", tool_input={"file_path": "cart.py"})
    host.about_to("Bash", command="git push --force")
    host.reply("It is renamed. That makes the build 40% faster.")
    vault.correct("You guessed the file's name.", project="shop")
    vault.performing("That enthusiasm.")
    host.end()
    vault.handoff("The cart is renamed.", folder=shop)
    of_no_project = host.another(scratch)
    of_no_project.prompt("Draft a letter to the landlord.")
    of_no_project.reply("Here is the letter.")
    of_no_project.end()
    vault.handoff("The letter is drafted.", folder=scratch)
    vault.correct("Your replies are far too long.")
    with Vault(vault.path, reader=Reader("helper", "shop")) as agent:
        agent.remember("The cart lives in basket.py.", title="Basket", source="measured", from_="ls")
        agent.forget("memories/till.md")


def _imports(vault, scratch):
    vault.import_from(write(scratch, "notes/pond.md", "The pond is cleaned in April.\n").parent)
    import_chat(vault, "Cats", "2025-03-14", "My cat is called Moss.", "That is a fine name.")
    chats = json.dumps([chatgpt("bees", "When do bees swarm?", "Mostly in May.")])
    vault.import_from(write(scratch, "chatgpt/conversations.json", chats))
    rules = ("no, we never keep prices as floats", "no, we don't use tabs, always use spaces", "no, we never log names")
    for number, rule in enumerate(rules):
        Transcript(f"lesson-{number}").person("Add the prices.").edit("cart.py", refused=rule).into(vault)


def _ledgers(vault, scratch):
    for thing, price in (("chain", "38.50"), ("bell", "9"), ("saddle", "60")):
        vault.remember(f"Bought a bike {thing} for {price} EUR.", title=thing, date="2026-03-14")
    vault.remember("Bike lamp, maybe 15 EUR.", title="lamp", date="2026-03-15")
    ledger = vault.ledger_new("bike").path
    vault.ledger_covers("bike", "chains and bells, but not helmets")
    lines = read(vault, ledger).replace("| 9 EUR |", "| 8 EUR |", 1).splitlines(keepends=True)
    write(vault, ledger, "".join(line for line in lines if "bike saddle" not in line))
    vault.consolidate()
    vault.ledger_new("garden")
    vault.ledger_revoke("garden")


def _proposals(vault, scratch):
    twins = {"tea": "The tea is on the top shelf.", "bins": "The bins go out on Tuesday.", "mat": "The mat is new."}
    for name, text in twins.items():
        write(vault, f"{name}-1.md", f"{text}\n")
        write(vault, f"{name}-2.md", f"{text}\n")
    cards = vault.prune().proposals
    vault.reject([card.id for card in cards if "tea-1.md" in card.refs])
    vault.accept(next(card.id for card in cards if "mat-1.md" in card.refs))
    kept_lesson, rejected_lesson, _ = (card for card in cards if card.kind == "lesson")
    vault.accept(kept_lesson.id)
    vault.reject([rejected_lesson.id])


def _mnestome(vault, scratch):
    vault.record([use("old_tool", "older_tool"), *some_uses(60), *[use("read_file", "count_words")] * 12])
    vault.fuse("read_file", "count_words", name="count_file")
    script(vault, "say_nothing", "print('{}')")
    vault.want("weigh a parcel", after="read_file")
    vault.freeze()
    vault.defrost()
    vault.traces()
    vault.age()
    vault.accept(next(card.id for card in vault.inbox().proposals if card.kind == "age"))


def _erasures(vault, scratch):
    vault.erase(vault.remember("The zebra clinic sent a letter.").id, confirm=True)
    vault.remember("The zebra farm pays late.", project="farm")
    vault.erase(project="farm", confirm=True)
    log = import_chat(vault, "Trip", "2025-04-01", "The zebra is in the third stable.", "Noted.")
    vault.erase(f"{log}#1", confirm=True)


def _conflicts(vault, scratch):
    write(vault, "trip.md", "We leave on Monday.\n")
    remote = bare(scratch / "remote.git")
    vault.sync(remote)
    with clone(remote, scratch / "other") as other:
        write(other, "trip.md", "We leave on Tuesday.\n")
        other.sync()
    write(vault, "trip.md", "We leave on Friday.\n")
    vault.sync()
