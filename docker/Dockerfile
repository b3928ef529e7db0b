# From the repository's root: docker build -f docker/Dockerfile -t grader .
# BASE may be any Debian or Ubuntu image whose python3 is 3.11 or later.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS system
# More system packages for students' code. For R: --build-arg APT_PACKAGES=r-cran-irkernel
ARG APT_PACKAGES=""
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    ca-certificates libseccomp2 python3 tini ${APT_PACKAGES} \
 && rm -rf /var/lib/apt/lists/*

FROM system AS build
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3-venv \
 && python3 -m venv /opt/grader
WORKDIR /source
COPY . .
# More Python packages for students' code.
ARG PIP_PACKAGES=""
RUN /opt/grader/bin/pip install --no-cache-dir --constraint requirements.lock \
    ".[postgres]" ${PIP_PACKAGES}

FROM system
COPY --from=build /opt/grader /opt/grader
# The cache is outside the home folder, so that it serves any --user.
ENV PATH=/opt/grader/bin:$PATH LANG=C.UTF-8 GRADER_DATA=/data XDG_CACHE_HOME=/var/cache/grader
RUN useradd --uid 10001 --create-home grader \
 && install -d -o grader -g grader -m 700 /data \
 && install -d -o grader -g grader /work \
 && install -d -m 1777 /var/cache/grader
USER 10001
WORKDIR /work
EXPOSE 8000
# tini reaps whatever a killed sandbox leaves behind.
ENTRYPOINT ["tini", "--", "grader"]
CMD ["--help"]
