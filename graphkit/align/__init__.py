"""The word aligner: an HMM in each direction, trained to agree. `docs/alignment.md` gives the method."""
