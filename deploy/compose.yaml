# Gamesite, PostgreSQL and Redis, to run behind the host's nginx.
# The variables come from deploy/.env. See docs/deploying.md.
name: gamesite

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [gamesite, serve, --host, 0.0.0.0, --workers, "${WORKERS:-2}"]
    env_file: .env
    environment:
      GAMESITE_URL: ${GAMESITE_URL:?set it in deploy/.env}
      SECRET_KEY: ${SECRET_KEY:?set it in deploy/.env}
      DATABASE_URL: postgres://gamesite:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/gamesite
      REDIS_URL: redis://:${REDIS_PASSWORD:?set it in deploy/.env}@redis
      # Docker shows the host's nginx as the gateway of the network below.
      GAMESITE_PROXIES: 172.30.80.1
    ports:
      # Loopback only: anything that reaches this port can set X-Forwarded-For.
      - 127.0.0.1:8080:8080
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
    restart: unless-stopped
    stop_grace_period: 30s
    ulimits:
      nofile: 65536
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: gamesite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which stays closed while a new database is being set up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=gamesite]
      interval: 2s
      retries: 30
    restart: unless-stopped
    stop_grace_period: 60s

  redis:
    image: redis:7
    # Redis only carries messages, and stores nothing.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in deploy/.env}"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - {subnet: 172.30.80.0/24, gateway: 172.30.80.1}

volumes:
  postgres:
