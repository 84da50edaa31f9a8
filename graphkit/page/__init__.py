"""The page in which speakers check a wordnet: as `report.html`, as a batch, and served by `explore`."""
