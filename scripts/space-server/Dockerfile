# The playground's server, from its wheel, on port 7860 as a Docker Space expects.
FROM python:3.13-slim
COPY wheels /wheels
RUN pip install --no-cache-dir /wheels/*.whl && useradd --uid 1000 playground
USER 1000
ENV PLAYGROUND_HOST=0.0.0.0 PLAYGROUND_PORT=7860 PLAYGROUND_ENV=word_game
EXPOSE 7860
HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"PLAYGROUND_PORT\"]}/health')"]
CMD ["openenv-playground", "serve"]
