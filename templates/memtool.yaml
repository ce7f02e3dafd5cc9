# Settings of this vault. Everything but `format` is optional.
format: 2

# Rules treat a folder or a tag specially without touching its notes.
# rules:
#   - folder: Templates
#     ignore: true
#   - tag: health
#     private: true
#   - folder: work/shop
#     project: shop
#   - folder: Archive
#     prune: false

# How much each signal counts in recall. `memtool eval --sweep` measures other weightings.
# weights: {semantic: 1, keyword: 1, graph: 1, time: 1}

# Let what agents save unasked wait in the inbox; count unmarked claims in their replies.
# review_unasked: true
# check_claims: true

# How ledgers read 1,200 and 03/04. Without it, a reader has to settle them.
# locale: en-GB
