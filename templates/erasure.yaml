# History was rewritten here, to erase something. This mark holds none of its words.
id: $id
time: $time
what: $what
ids: $ids
versions: $versions
paths: $paths
