# juror with a compiler for each of its languages, for machines that do not run Linux.
#
#   docker build --file Containerfile --tag juror .
#   docker run --rm juror juror doctor

FROM docker.io/library/rust:1.95-slim-bookworm AS base

FROM base AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

# The Rust compiler stays, for submissions and for the bundled problems' checkers.
FROM base
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        default-jdk-headless fp-compiler fp-units-fcl g++ git golang-go junit4 junit5 kotlin make \
        mono-mcs libmono-system-numerics4.0-cil nodejs pypy3 python3 python3-numpy python3-pytest \
        tzdata \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 --shell /bin/bash juror \
    && install --directory --owner juror --group juror /work
COPY --from=build /installed/bin/juror /usr/local/bin/juror
ENV LANG=C.UTF-8
USER juror
WORKDIR /work
CMD ["bash"]
