# The web service, PostgreSQL and workers. docs/deploy.md has the steps.
name: grader

x-grader: &grader
  image: grader
  pull_policy: never
  restart: unless-stopped
  # Grading gets 8 seconds to finish, after requests have had 10.
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - type: bind
      source: ${GRADER_COURSE:?Set GRADER_COURSE to the full path of the course}
      target: /course
      read_only: true
  depends_on:
    database:
      condition: service_healthy

x-settings: &settings
  GRADER_COURSE: /course
  GRADER_DATABASE: postgresql://grader@database/grader
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}

services:
  database:
    image: postgres:15
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: grader
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, grader]
      interval: 5s
      retries: 12

  web:
    <<: *grader
    command: [serve, --host, 0.0.0.0, --workers, "0"]
    environment:
      <<: *settings
      GRADER_URL: ${GRADER_URL:-http://localhost:8000}
      GRADER_OPEN_TO_ALL:
      GRADER_OIDC_ISSUER:
      GRADER_OIDC_CLIENT_ID:
      GRADER_OIDC_CLIENT_SECRET:
      GRADER_OIDC_CLAIM:
    ports: ["127.0.0.1:8000:8000"]
    networks: [inside, outside]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8000/healthz")
      interval: 15s
      start_period: 30s

  worker:
    <<: *grader
    command: [worker]
    environment:
      <<: *settings
      # Each container sees all of the host's cores, so it is told its share.
      GRADER_WORKERS: ${GRADER_WORKERS:-2}
      GRADER_ALIVE_FILE: /home/grader/alive
    networks: [inside]
    healthcheck:
      test: [CMD-SHELL, find /home/grader/alive -mmin -1 | grep -q .]
      interval: 15s
      start_period: 30s

networks:
  inside:
    internal: true
  outside:

volumes:
  database:
