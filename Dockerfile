FROM python:3.12-slim

# Installing compiles the inner loops. Aim at a generic processor, since an image is seldom run
# where it was built. The container then needs no writable folder for them.
ENV NUMBA_CPU_NAME=generic
RUN --mount=target=/src pip install --no-cache-dir '/src[serve,zh,ko]'
USER 10001

ENTRYPOINT ["es-kw"]
CMD ["--help"]
