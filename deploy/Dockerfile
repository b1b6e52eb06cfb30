# From the repository's root:
#   docker build -f deploy/Dockerfile -t kg-reasoner:cpu .
#   docker build -f deploy/Dockerfile -t kg-reasoner:gpu --build-arg VARIANT=gpu .
ARG VARIANT=cpu

FROM python:3.11-slim-bookworm AS base
# LightGBM needs OpenMP. The wheels of the GPU variant bring their own CUDA libraries.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 tzdata \
    && rm -rf /var/lib/apt/lists/*
ENV PATH=/opt/venv/bin:$PATH PIP_NO_CACHE_DIR=1

FROM base AS cpu
RUN python -m venv /opt/venv && pip install torch --index-url https://download.pytorch.org/whl/cpu
COPY . /src
RUN pip install "/src[postgres]"

FROM base AS gpu
RUN python -m venv /opt/venv && pip install torch
COPY . /src
# Both FAISS packages own the module `faiss`, so one must go before the other comes.
RUN pip install "/src[postgres]" && pip uninstall --yes faiss-cpu && pip install faiss-gpu

FROM ${VARIANT} AS built

FROM base
COPY --from=built /opt/venv /opt/venv
RUN useradd --uid 10001 --create-home reasoner && install -d -o reasoner -g reasoner -m 700 /data
USER 10001
WORKDIR /data
ENV REASONER_HOME=/data XDG_CACHE_HOME=/data/cache NUMBA_CACHE_DIR=/data/cache/numba
CMD ["reasoner-worker"]
