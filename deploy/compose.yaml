# Needs NEO4J_PASSWORD, POSTGRES_PASSWORD and REDIS_PASSWORD in deploy/.env: see docs/operations.md.
name: kg-reasoner

x-reasoner: &reasoner
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  environment: &environment
    REASONER_NEO4J_URI: bolt://neo4j:7687
    REASONER_NEO4J_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in deploy/.env}
    REASONER_REGISTRY_URL: postgresql://reasoner:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/reasoner
    REASONER_BROKER_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in deploy/.env}@redis:6379/0
    REASONER_CONFIG: /etc/reasoner/reasoner.toml
    REASONER_BROWSER_URL: http://localhost:7474
  volumes:
    - home:/data
    # A file that is mounted alone keeps its old text when an editor saves it by a rename.
    - ./config:/etc/reasoner:ro
  depends_on:
    neo4j: { condition: service_healthy }
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, reasoner, jobs, --limit, "1"] # the registry answers
    interval: 1m
    timeout: 30s

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in deploy/.env}
      NEO4J_dbms_usage__report_enabled: "false"
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["neo4j:/data"]
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 10s
      start_period: 2m

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: reasoner
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, reasoner]
      interval: 10s

  # Redis keeps nothing, since workers send again what it loses.
  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in deploy/.env}
    # The password goes through a file, which keeps it out of the process list.
    command:
      - sh
      - -c
      - umask 077 && echo "requirepass $$REDISCLI_AUTH" > /tmp/redis.conf && exec redis-server /tmp/redis.conf --save ""
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 10s

  worker:
    <<: *reasoner
    command: [reasoner-worker, --no-beat]

  beat:
    <<: *reasoner
    command: [celery, -A, workers, beat]

  # It starts with --profile serve, and needs SERVE_TOKEN in deploy/.env.
  serve:
    <<: *reasoner
    profiles: [serve]
    command: [reasoner, serve, --host, 0.0.0.0]
    environment:
      <<: *environment
      REASONER_SERVE_TOKEN: ${SERVE_TOKEN:-}
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      start_period: 2m

volumes:
  home:
  neo4j:
  postgres:
