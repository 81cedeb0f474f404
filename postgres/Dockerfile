# PostgreSQL with the extension preloaded. From the repository's root:
#   docker build -f postgres/Dockerfile -t postgres-edgeflake .

# The official image of PostgreSQL 15 to 18 on Debian, or one made from it.
ARG BASE=docker.io/library/postgres:18
ARG RUST=docker.io/library/rust:1.96-slim

FROM ${RUST} AS rust

# Built on the base itself, so that it links against its C library.
FROM ${BASE} AS build
USER root
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates gcc libc6-dev clang libclang-dev \
      libicu-dev libkrb5-dev libssl-dev "postgresql-server-dev-$PG_MAJOR"
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY --from=rust /usr/local/rustup /usr/local/rustup
ENV CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup PATH=/usr/local/cargo/bin:$PATH
COPY . /edgeflake
WORKDIR /edgeflake/postgres
# pgrx formats the code that it generates, and Rust's image has no rustfmt.
RUN export RUSTFMT=true PGRX_PG_CONFIG_PATH="/usr/lib/postgresql/$PG_MAJOR/bin/pg_config" \
 && cargo build --locked --release --no-default-features --features "pg$PG_MAJOR" \
 && install -D target/release/libedgeflake_postgres.so "/out/usr/lib/postgresql/$PG_MAJOR/lib/edgeflake.so" \
 && install -D -m 644 -t "/out/usr/share/postgresql/$PG_MAJOR/extension" edgeflake.control sql/edgeflake--*.sql

FROM ${BASE}
COPY --from=build /out/ /
# initdb writes each new data directory's configuration from this sample.
RUN echo "shared_preload_libraries = 'edgeflake'" >> "/usr/share/postgresql/$PG_MAJOR/postgresql.conf.sample"
