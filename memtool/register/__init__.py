"""The register: failure modes fed by the person, and the counted events beside them."""
