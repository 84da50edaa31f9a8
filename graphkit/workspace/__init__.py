"""A workspace on disk: its manifest, its lock, and the steps that lead from one state to the next."""
