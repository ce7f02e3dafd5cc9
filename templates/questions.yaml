# Questions that you know the answers to. `memtool eval` measures recall with them,
# and `memtool helpful REF QUESTION` adds one. An answer is a memory's id or path.
#
# - question: When was the bike's chain replaced?
#   answers: [memories/new-chain.md]
