"""A workspace's results as files. `formats` lists them."""
