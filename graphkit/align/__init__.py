"""The word aligner: two HMMs trained to agree, and at `best` an encoder. `docs/alignment.md` gives the method."""
