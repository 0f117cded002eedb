# One server and two workers on MySQL and Redis. See docs/operations.md.
name: tabletalk

x-tabletalk: &tabletalk
  build: .
  init: true
  restart: unless-stopped
  # A shutdown takes 25 s at most.
  stop_grace_period: 30s
  environment:
    STORE_URL: mysql://tabletalk:${STORE_PASSWORD:?Set STORE_PASSWORD to letters and digits}@mysql/tabletalk
    REDIS_URL: redis://redis
  volumes:
    - ${TABLETALK_FOLDER:?Set TABLETALK_FOLDER to the folder that holds tabletalk.yaml}:/data:ro
  depends_on:
    mysql: { condition: service_healthy }
    redis: { condition: service_started }

services:
  serve:
    <<: *tabletalk
    ports: ["127.0.0.1:3000:3000"]

  worker:
    <<: *tabletalk
    command: [worker, --host, 0.0.0.0, --port, "3000"]
    # A third of the usual weight, so that serve acknowledges events in time.
    cpu_shares: 340
    deploy: { replicas: 2 }

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    environment:
      MYSQL_DATABASE: tabletalk
      MYSQL_USER: tabletalk
      MYSQL_PASSWORD: ${STORE_PASSWORD}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["store:/var/lib/mysql"]
    healthcheck:
      # Over TCP, since the server that sets the database up answers on the socket.
      test: [CMD, mysqladmin, ping, --host, 127.0.0.1, --silent]
      interval: 3s
      retries: 60

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that cannot be lost, and cached results must not reach a disk.
    command: [redis-server, --save, "", --maxmemory, 256mb]

volumes:
  store:
