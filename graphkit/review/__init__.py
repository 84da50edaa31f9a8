"""A person's decisions on links: how they are made, kept and applied."""
