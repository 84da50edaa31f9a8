"""The models that `scripts/` fits, and the pretrained vectors."""

from pathlib import Path

FOLDER = Path(__file__).parent
POS_TAGGER = FOLDER / "pos_tagger.parquet"  # by fit_pos_tagger.py
MULTIWORDS = FOLDER / "multiwords.parquet"  # by fit_multiwords.py
ALIGNER = FOLDER / "aligner.parquet"  # by fit_aligner.py
SEMCOR = FOLDER / "semcor.npz"  # by fit_context_model.py
SYNSETS = FOLDER / "synsets.npz"  # by fit_encoders.py, as are the ENCODERS
SMALL_ENCODER, LARGE_ENCODER, MULTILINGUAL_ENCODER = ENCODERS = [
    FOLDER / f"{name}_encoder.npz" for name in ("small", "large", "multilingual")
]
TAGGER = FOLDER / "tagger.json"  # by fit_tagger.py
SOURCE_TAGGER = FOLDER / "source_tagger.json"  # by fit_source_tagger.py
LEMMAS = FOLDER / "lemmas.parquet"  # by fit_links.py
PHRASES = FOLDER / "phrases.parquet"  # the same
LINKS = FOLDER / "links.parquet"  # the same
BORROWED = FOLDER / "borrowed.parquet"  # by fit_borrowed.py, as is the tagger's set of weights of that name
NEARNESS = FOLDER / "nearness.json"  # by fit_nearness.py
NAMES = FOLDER / "names.json"  # by fit_names.py
DICTIONARY = FOLDER / "dictionary.json"  # by fit_dictionary.py
INDUCTION = FOLDER / "induction.json"  # by fit_induction.py
