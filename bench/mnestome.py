"""Traces against Louvain and against chance, `suggest` on held-out conversations, holes, and a large log."""

import json
import random
import statistics
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
from common import MEMTOOL, medians, peak_megabytes, sandbox
from figures import SHARES, SPEED
from sklearn.metrics import normalized_mutual_info_score

from memtool import Vault
from memtool.mnestome import clusters
from memtool.mnestome.graph import Fold
from memtool.mnestome.structure import structure

FOLDS = 5


def rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def vault_with(folder: Path, uses: list[dict]) -> Vault:
    vault = Vault(Vault.init(folder).path)
    vault.record(uses)
    return vault


def graph_of(uses: list[dict]) -> nx.Graph:
    pairs = Counter((a, b) for use in uses for a in set(use["tools"]) for b in set(use["tools"]) if a < b)
    return nx.Graph([(a, b, {"weight": n}) for (a, b), n in sorted(pairs.items())])


def louvain(graph: nx.Graph) -> list[list[set]]:
    return [nx.community.louvain_communities(graph, seed=seed) for seed in range(20)]


def four_graphs(data: Path) -> None:
    for name in ("karate", "dolphins", "football", "polbooks"):
        graph = nx.read_edgelist(data / "graphs" / f"{name}.edges.tsv", delimiter="\t")
        labels, _ = clusters.cluster(nx.to_numpy_array(graph))
        ours = nx.community.modularity(graph, [set(np.array(graph)[labels == n]) for n in set(labels)])
        theirs = [nx.community.modularity(graph, found) for found in louvain(graph)]
        SHARES.add(f"modularity, of Louvain's best: {name}", ours / max(theirs), least=0.99)


def api_classes(data: Path, scratch: Path) -> None:
    uses, classes = rows(data / "bfcl/requests.jsonl"), json.loads((data / "bfcl/groups.json").read_text())
    graph = graph_of(uses)

    def nmi(groups: list) -> float:
        found = {name: n for n, group in enumerate(groups) for name in group}
        return normalized_mutual_info_score([classes[n] for n in graph], [str(found.get(n, n)) for n in graph])

    with vault_with(scratch / "classes", uses) as vault:
        traces = vault.traces(all_time=True).traces
    ours, theirs = nmi([trace.executors for trace in traces]), statistics.mean(map(nmi, louvain(graph)))
    print(f"       BFCL: {len(traces)} traces; Louvain's mean NMI is {theirs:.3f}")
    SHARES.add("traces against BFCL's classes, NMI", ours, least=round(theirs - 0.02, 3))


def random_logs(logs: int = 200) -> None:
    found = 0
    for seed in range(logs):
        chance = random.Random(seed)
        tools, skew = [f"t{n}" for n in range(chance.choice((8, 20, 50, 120)))], chance.choice((0, 0.7, 1.2))
        weights = [(n + 1) ** -skew for n in range(len(tools))]
        uses = [
            chance.choices(tools, weights, k=chance.randint(1, 6)) for _ in range(chance.choice((15, 60, 250, 900)))
        ]
        fold = Fold({}, 2000)
        for use in uses:
            fold.take({"tools": use})
        found += structure(fold.finish(), (), all_time=bool(seed % 2)).significant
    SHARES.add("random logs that get traces", found / logs, most=0.05)


def suggestions(data: Path, scratch: Path) -> None:
    """Every conversation is held out once. The vault learns of requests and tool names, and nothing else."""
    uses = [use for use in rows(data / "bfcl/requests.jsonl") if use["tools"]]
    sessions = sorted({use["session"] for use in uses})
    random.Random(0).shuffle(sessions)
    recalls, strays = [], []
    classes = json.loads((data / "bfcl/groups.json").read_text())
    for n in range(FOLDS):
        held, place = set(sessions[n::FOLDS]), {name: at for at, name in enumerate(sessions)}
        known = sorted((use for use in uses if use["session"] not in held), key=lambda use: place[use["session"]])
        with vault_with(scratch / f"fold-{n}", known) as vault:
            for use in (use for use in uses if use["session"] in held):
                names, wanted = (
                    [executor.name for executor in vault.suggest(use["context"]).executors],
                    set(use["tools"]),
                )
                recalls.append(len(wanted.intersection(names)) / len(wanted))
                strays += [classes.get(name) not in map(classes.get, wanted) for name in names]
    SHARES.add("`suggest` on BFCL, recall@5", statistics.mean(recalls), least=0.9)
    SHARES.add("its suggestions from an unused API", statistics.mean(strays))


def holes(data: Path, scratch: Path) -> None:
    """The want is the person's whole request, the hard case: the missing tool's name is never given."""
    wants = rows(data / "bfcl/miss_func.jsonl")
    with vault_with(scratch / "holes", []) as vault:
        of = {
            vault.want(want["context"], after="".join(want["prior_tools"][-1:]) or None).id: want["missing"]
            for want in wants
        }
        found = vault.synt().holes
    tops = [Counter(name for own in hole.ids for name in of[own]).most_common(1)[0] for hole in found]
    repeated = {name for name, n in Counter(name for names in of.values() for name in names).items() if n >= 3}
    inside = sum(hole.count for hole in found)
    print(f"       {len(found)} holes hold {inside} of {len(wants)} wants")
    print(f"       {sum(n for _, n in tops) / inside:.0%} of those lack their hole's commonest missing tool")
    named = repeated & {name for name, _ in tops}
    print(f"       {len(named)} of the {len(repeated)} tools that are missed three times or more lead a hole")


def large_log(scratch: Path) -> None:
    chance, uses = random.Random(0), []
    for n in range(100_000):
        family = chance.randrange(25) * 40
        picks = (family + chance.randrange(40) if chance.random() < 0.9 else chance.randrange(1000) for _ in range(4))
        uses.append({"context": f"request {n}", "tools": [f"tool_{pick}" for pick in picks]})
    one = [{"context": "one more", "tools": ["tool_1", "tool_2"]}]
    with vault_with(scratch / "empty", []) as empty, vault_with(scratch / "large", uses) as large:
        small, big = medians(15, lambda _: empty.record(one), lambda _: large.record(one))
    SPEED.add("one more use after 100,000, x the first", big / small, most=1.1)
    traces = [*MEMTOOL, "--vault", scratch / "large", "traces", "--all-time"]
    SPEED.add("`traces` on those, MB", peak_megabytes(traces), most=1000)
    graph = graph_of(uses)
    weights = nx.to_numpy_array(graph)
    ours, theirs = medians(
        3, lambda _: clusters.cluster(weights), lambda n: nx.community.louvain_communities(graph, seed=n)
    )
    SPEED.add("clustering 1,000 executors, x Louvain", ours / theirs, most=10)


if __name__ == "__main__":
    with sandbox() as (data, scratch):
        four_graphs(data)
        api_classes(data, scratch)
        random_logs()
        suggestions(data, scratch)
        holes(data, scratch)
        large_log(scratch)
