"""What every layer stands on: storage, schemas, shards, stages, parallel work and progress."""
