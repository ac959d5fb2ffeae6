# A server, and a load test against it:
#   docker/make-certificates.sh build/certificates server
#   chmod a+r build/certificates/server-key.pem
#   export GRIDWALK_TOKEN=$(openssl rand -hex 24)
#   docker compose -f docker/compose.yaml up --build
name: gridwalk

x-container: &container
  image: gridwalk
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  secrets: [ca.pem]
  environment: &client-environment
    GRIDWALK_TOKEN: ${GRIDWALK_TOKEN:?set it to a long random string}
    GRIDWALK_TLS_CA: /run/secrets/ca.pem # For the health check and the load test.

secrets:
  ca.pem: {file: "${CERTIFICATES:-../build/certificates}/ca.pem"}
  server.pem: {file: "${CERTIFICATES:-../build/certificates}/server.pem"}
  server-key.pem: {file: "${CERTIFICATES:-../build/certificates}/server-key.pem"}

services:
  server:
    <<: *container
    build:
      context: ..
      dockerfile: docker/Dockerfile
    secrets: [ca.pem, server.pem, server-key.pem]
    environment:
      <<: *client-environment
      GRIDWALK_TLS_SERVER_CERT: /run/secrets/server.pem
      GRIDWALK_TLS_SERVER_KEY: /run/secrets/server-key.pem
    ports: ["127.0.0.1:7470:7470", "127.0.0.1:7471:7471"]
    volumes: ["${MAPS:-../maps/bundled}:/maps:ro"]
    mem_limit: 1g
    restart: unless-stopped
    stop_grace_period: 30s # The server drains for up to 25 s.

  load:
    <<: *container
    pull_policy: never # The server's build makes the image.
    depends_on:
      server: {condition: service_healthy}
    entrypoint: [gridwalk, --server, "server:7470", load, mix=game, duration=30]
    healthcheck: {disable: true}
