"""From a user's files to tables of sentences and tokens."""
