"""2,000 invented matters with their readings, which look like a person's own: other people's, and other machines'."""

import random
from pathlib import Path

PEOPLE = (
    "Abena Anouk Arvid Bastien Bexley Calla Cosimo Dagny Darragh Eamon Elodie Fenna Florin Gideon Greer Halima Henrike "
    "Idris Ingrid Jolyon Juniper Kasimir Keziah Leander Liesel Mattias Mirela Nuala Odile Orsolya Piran Quillon Rasmus "
    "Saoirse Soren Tamsin Tycho Ulrike Vesna Wystan"
)
OF_PEOPLE = (
    "dentist, GP, car, broadband provider, phone network, energy supplier, gym, employer, home address, monthly rent, "
    "bank, car insurer, medication dose, food allergy, work shift, swimming lesson day, school, vet, dog's food, "
    "hairdresser, commute, bin day, accountant, pharmacy, usual coffee"
)
SERVICES = "alder birch cedar dogwood elm fir ginkgo hazel ironwood juniper"
PARTS = "api worker site mailer wiki"
OF_SERVICES = (
    "host, port, database, database version, backup time, backup location, Python version, deploy command, domain "
    "registrar, DNS provider, hosting plan, monitoring tool, log retention, main branch, CI service, mail provider, "
    "disk size, operating system, owner, maintenance window"
)


def add_crowd(vault: Path) -> None:
    """The values are made-up words, so that no question of the vault's own has its answer here."""
    chance = random.Random(1)
    owners = {f"{name}'s": OF_PEOPLE for name in PEOPLE.split()}
    owners |= {f"{service}-{part}": OF_SERVICES for service in SERVICES.split() for part in PARTS.split()}
    (vault / "others").mkdir()
    (vault / "readings/others").mkdir(parents=True)
    for number, (owner, aspects) in enumerate(owners.items()):
        path, lines, facts = f"others/{number}.md", [], []
        for line, aspect in enumerate(aspects.split(", "), 1):
            value = "".join(chance.choice("bdfklmnprstv") + chance.choice("aeiou") for _ in range(3)).title()
            lines.append(f"- {owner} {aspect}: {value}\n")
            facts.append(f"  - {{quote: {value}, line: {line}, matter: {owner} {aspect}, says: {value}}}\n")
        (vault / path).write_text("".join(lines), "utf-8")
        (vault / f"readings/{path}.yaml").write_text(f"source: {path}\nby: crowd\nfacts:\n{''.join(facts)}", "utf-8")
