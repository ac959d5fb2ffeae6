# From the top of the repository: docker build -t gridwalk -f docker/Dockerfile .
ARG BASE=debian:trixie-slim

# No Debian release has these yet.
FROM mambaorg/micromamba:2 AS tools
USER root
RUN micromamba create --yes --prefix /opt/tools --channel conda-forge gcc=16 cmake=4.4

FROM ${BASE} AS build
COPY --from=tools /opt/tools /opt/tools
# The flags make the programs use Debian's libraries, and not those beside the compiler.
ENV PATH=$PATH:/opt/tools/bin CC="gcc --sysroot=/ -specs=builtin.specs"
WORKDIR /src
COPY dev .
RUN apt-get update && apt-get install --yes --no-install-recommends $(./dev needs serve)
COPY . .
RUN LDFLAGS=-Wl,-rpath-link=/usr/lib/$(uname -m)-linux-gnu \
    cmake --preset release -DGRIDWALK_TESTS=OFF -DCMAKE_INSTALL_PREFIX=/usr \
    && cmake --build build/release \
    && docker/gather.sh build/release /image

FROM scratch
COPY --from=build /image /
USER 65532:65532
ENV PATH=/usr/bin GRIDWALK_LISTEN=0.0.0.0:7470 GRIDWALK_HTTP=0.0.0.0:7471
EXPOSE 7470 7471
VOLUME /maps
# With TLS, the check needs GRIDWALK_TLS_CA. See docs/deploy.md.
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["gridwalk", "health"]
ENTRYPOINT ["gridwalk-server"]
