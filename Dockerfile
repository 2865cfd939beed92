# The server with the page in it, on port 7860, as a Docker Space expects. See docs/server.md.
FROM rust:1.96-bookworm AS build
# npm and pip download the page's Python, and npm also wasm-opt.
# hadolint ignore=DL3008
RUN rustup target add wasm32-unknown-unknown && apt-get update && \
    apt-get install -y --no-install-recommends npm python3-pip && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY . .
RUN PLAYGROUND_PAGE=build cargo install --locked --path . --root /installed

FROM debian:bookworm-slim
COPY --from=build /installed/bin/openenv-playground /usr/local/bin/
# For `serve --remote https://...`.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# Spaces run a container as this user.
RUN useradd --uid 1000 playground
USER 1000
ENV PLAYGROUND_HOST=0.0.0.0 PLAYGROUND_PORT=7860 PLAYGROUND_ENV=word_game
EXPOSE 7860
# By bash's own sockets, which spares the image curl.
HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
    CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/$PLAYGROUND_PORT && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q healthy <&3"]
ENTRYPOINT ["openenv-playground"]
CMD ["serve"]
