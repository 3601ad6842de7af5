# Every part on one machine. docs/deploying.md says what goes in .env, beside this file.
name: hushfind

x-service: &service
  restart: unless-stopped
  logging: { driver: local }  # Unlike the default, it rotates.
  ulimits: { core: 0 }  # A core dump would put visitors' addresses on disk.
  security_opt: ["no-new-privileges:true"]

x-hushfind: &hushfind
  <<: *service
  build: { context: .., dockerfile: deploy/Dockerfile, args: { EXTRAS: "${EXTRAS:-}" } }
  init: true
  read_only: true
  cap_drop: [ALL]
  volumes: [/tmp]  # On disk, as large downloads wait here.
  stop_grace_period: 60s

x-listening: &listening
  HUSHFIND_HOST: 0.0.0.0
  HUSHFIND_TRUSTED_PROXIES: &front ${FRONT_SUBNET:-172.30.81.0/24}
  HUSHFIND_REQUESTS_PER_MINUTE:

services:
  caddy:
    <<: *service
    image: caddy:2
    environment:
      HUSHFIND_ALLOWED_HOSTS: ${DOMAIN:?Set DOMAIN in deploy/.env.}
      HUSHFIND_URL: http://hub:8100
      SITE_ADDRESS: site:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    read_only: true
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    tmpfs: [/config]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [edge, front]

  site:
    <<: *hushfind
    command: [serve]
    environment:
      <<: *listening
      HUSHFIND_ALLOWED_HOSTS: ${DOMAIN}
      HUSHFIND_URL: http://hub:8100
      HUSHFIND_CORS_ORIGINS:
      HUSHFIND_NAME:
      HUSHFIND_LOGO:
      HUSHFIND_STYLESHEET:
    volumes: [/tmp, "./files:/files:ro"]
    networks: [front]

  hub:
    <<: *hushfind
    command: [hub]
    environment:
      <<: *listening
      HUSHFIND_ALLOWED_HOSTS: hub,${DOMAIN}
      HUSHFIND_DATABASE_URL: mysql://hushfind:${MYSQL_PASSWORD}@mysql/hushfind
      HUSHFIND_REDIS_URL: redis://redis
      HUSHFIND_READER_KEY:
      HUSHFIND_PUBLIC:
      HUSHFIND_PRIVATE_HISTORY:
      HUSHFIND_KEEP_DAYS:
      HUSHFIND_PROXY:
      HUSHFIND_WHOLE_CARDS_BYTES:
      HUSHFIND_S3_URL:
      HUSHFIND_MODEL:
      HUSHFIND_SYNONYMS:
    ports: ["127.0.0.1:8100:8100"]  # The console, for an SSH tunnel.
    volumes: [/tmp, "data:/data", "./files:/files:ro"]
    networks: [console, front, work, stores]
    depends_on:
      mysql: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *hushfind
    profiles: [worker]  # Its token comes from the running hub.
    command: [worker]
    environment:
      HUSHFIND_URL: http://hub:8100
      HUSHFIND_TOKEN: ${WORKER_TOKEN:-}
      HUSHFIND_PROXY:
    networks: [crawl, work]

  mysql:
    <<: *service
    image: mysql:8.4
    # The binary log would keep what `purge` erases.
    command: [--skip-log-bin, --performance-schema=OFF]
    environment:
      MYSQL_DATABASE: hushfind
      MYSQL_USER: hushfind
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?Set MYSQL_PASSWORD in deploy/.env.}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_ONETIME_PASSWORD: "yes"
    volumes: ["tables:/var/lib/mysql"]
    networks: [stores]
    healthcheck:
      # By TCP, as the server that sets up a new volume answers on its socket.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 10s
      start_period: 5m

  redis:
    <<: *service
    image: redis:7.2
    # The slow log would keep the term hashes of searches.
    command: redis-server --maxmemory-policy noeviction --slowlog-log-slower-than -1 --save 600 1
    volumes: ["index:/data"]
    networks: [stores]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 10s
      start_period: 5m

networks:
  edge:
    enable_ipv6: true  # Or all visitors who come by IPv6 would share one address and one limit.
  console:
  crawl:
  front:
    internal: true
    ipam: { config: [{ subnet: *front }] }
  work: { internal: true }
  stores: { internal: true }

volumes:
  certificates:
  data:
  index:
  tables:
