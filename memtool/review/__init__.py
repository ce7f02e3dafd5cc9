"""What sessions have taught, put before the person: to keep, to veto, to make bind, or to file in the register."""
