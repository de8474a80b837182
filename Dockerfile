FROM python:3.12-slim

RUN --mount=target=/src pip install --no-cache-dir '/src[serve]' \
    && useradd --create-home --uid 10001 es-kw
USER 10001

# Compile the inner loops now, not at each start. Numba's cache is keyed by the processor, so aim
# at a generic one: the image is seldom run where it was built.
ENV NUMBA_CACHE_DIR=/home/es-kw/numba NUMBA_CPU_NAME=generic
RUN echo 'Heat pumps move heat. ヒートポンプは熱を運ぶ。' | es-kw extract \
    && python -c 'from es_kw.service.server import warm_up; warm_up()'

ENTRYPOINT ["es-kw"]
CMD ["--help"]
