# Build it with a checkout of scenegate as the context:
#   docker build --tag scenegate-agent --file examples/dev-container/Dockerfile .
FROM rust:1.95-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source/host/scenegate --root /built

FROM mcr.microsoft.com/devcontainers/base:bookworm
COPY --from=build /built/bin/scenegate /usr/local/bin/scenegate
# Install your agent here.
