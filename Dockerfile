FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /build/
COPY src /build/src
RUN pip install --no-cache-dir "/build[serve]" && rm -r /build && useradd --create-home smolmix

USER smolmix
EXPOSE 5000
ENTRYPOINT ["smolmix"]
CMD ["serve", "--host", "0.0.0.0"]
