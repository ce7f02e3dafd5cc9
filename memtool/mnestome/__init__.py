"""The mnestome: what is learnt from how tools are used together."""
