# Neo4j Community for graphkit, on this machine only:
#
#   export NEO4J_PASSWORD=...    at least 8 characters, and no "/"; it counts at the first start only
#   docker compose up --wait
#   graphkit run examples/shore.en examples/shore.fr --neo4j bolt://localhost:7687
services:
  neo4j:
    image: neo4j:2026.08.1-community
    ports:
      - "127.0.0.1:7474:7474" # Neo4j Browser
      - "127.0.0.1:7687:7687" # Bolt
    environment:
      # The image takes most NEO4J_* variables for settings, so NEO4J_PASSWORD itself must not be passed in.
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set it to a password of at least 8 characters}"
      NEO4J_server_memory_heap_initial__size: "512m"
      NEO4J_server_memory_heap_max__size: "512m"
      NEO4J_server_memory_pagecache_size: "512m"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_db_query_default__language: "CYPHER_25"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 24
      start_period: 20s
    restart: unless-stopped

volumes:
  neo4j-data:
