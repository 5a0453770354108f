# Three brokers with TLS and a token, for clients on this machine. See docs/install.md.
# In the unpacked archive: docker compose --file deploy/compose.yaml up --detach

name: ordo

x-container: &container
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  read_only: true
  # Java unpacks native libraries there.
  tmpfs: ["/tmp:exec,mode=1777"]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-broker: &broker
  <<: *container
  depends_on:
    credentials:
      condition: service_completed_successfully
  restart: unless-stopped
  stop_grace_period: 60s

x-settings: &settings
  ORDO_PEERS: broker-1:7500,broker-2:7500,broker-3:7500
  ORDO_TLS_CERT: /etc/ordo/broker/cert.pem
  ORDO_TLS_KEY: /etc/ordo/broker/key.pem
  ORDO_TLS_CA: /etc/ordo/broker/ca.pem
  ORDO_ADMIN_TOKEN_FILE: /etc/ordo/broker/admin-token

services:
  # Makes the authority and the token once, and renews the certificate at each "up". No broker sees the authority's key.
  credentials:
    <<: *container
    command: [credentials, /etc/ordo, broker]
    network_mode: none
    volumes: ["authority:/etc/ordo", "secrets:/etc/ordo/broker"]

  broker-1:
    <<: *broker
    environment:
      <<: *settings
      ORDO_ID: 1
      ORDO_ADVERTISE: https://127.0.0.1:7400
      ORDO_PEER_ADVERTISE: broker-1:7500
    ports: ["127.0.0.1:7400:7400"]
    volumes: ["data-1:/var/lib/ordo", "secrets:/etc/ordo/broker:ro"]

  broker-2:
    <<: *broker
    environment:
      <<: *settings
      ORDO_ID: 2
      ORDO_ADVERTISE: https://127.0.0.1:7401
      ORDO_PEER_ADVERTISE: broker-2:7500
    ports: ["127.0.0.1:7401:7400"]
    volumes: ["data-2:/var/lib/ordo", "secrets:/etc/ordo/broker:ro"]

  broker-3:
    <<: *broker
    environment:
      <<: *settings
      ORDO_ID: 3
      ORDO_ADVERTISE: https://127.0.0.1:7402
      ORDO_PEER_ADVERTISE: broker-3:7500
    ports: ["127.0.0.1:7402:7400"]
    volumes: ["data-3:/var/lib/ordo", "secrets:/etc/ordo/broker:ro"]

volumes:
  authority:
  secrets:
  data-1:
  data-2:
  data-3:
