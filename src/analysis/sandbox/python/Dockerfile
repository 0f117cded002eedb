# The image that analyses run in. Its context is the folder with the font:
#   docker build -t tabletalk-python -f src/analysis/sandbox/python/Dockerfile dist/font
FROM debian:bookworm-slim

RUN apt-get update \
 && apt-get install -y --no-install-recommends python3-pandas python3-numpy python3-matplotlib \
 && rm -rf /var/lib/apt/lists/*

COPY NotoSansSC_400Regular.ttf LICENSE_FONT /usr/local/share/fonts/

USER 65534:65534
