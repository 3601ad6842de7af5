# One image for the hub, the public site and workers. Build it from the top of the checkout.
FROM python:3.11-slim-bookworm AS build
# s3, semantic, or both with a comma between.
ARG EXTRAS=
WORKDIR /source
COPY . .
RUN python -m venv /opt/hushfind \
    && /opt/hushfind/bin/pip install --no-cache-dir --constraint requirements.lock ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim-bookworm
# No Chromium: Docker's default seccomp profile denies what its sandbox needs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-fra \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /tmp hushfind \
    && install -d -o hushfind -g hushfind -m 700 /data
COPY --from=build /opt/hushfind /opt/hushfind
# The install is read-only, so compiled code and a downloaded model are kept elsewhere.
ENV PATH=/opt/hushfind/bin:$PATH HUSHFIND_DATA=/data PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/tmp/numba HF_HOME=/tmp/huggingface
USER hushfind
ENTRYPOINT ["hushfind"]
