# From the top of the checkout: docker build --file deploy/Dockerfile --tag gamesite .

FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
# The constraints file only pins versions. Unlike requirements.txt, it has the PostgreSQL driver.
RUN python -m venv /opt/gamesite \
    && /opt/gamesite/bin/pip install --no-cache-dir --constraint requirements-dev.txt '.[postgres]'

FROM python:3.11-slim
COPY --from=build /opt/gamesite /opt/gamesite
RUN useradd --uid 10001 --home-dir /data gamesite \
    && install --directory --owner gamesite --mode 700 /data
ENV PATH=/opt/gamesite/bin:$PATH GAMESITE_DATA=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz')"]
CMD ["gamesite", "serve", "--host", "0.0.0.0"]
