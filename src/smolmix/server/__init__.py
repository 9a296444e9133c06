"""The HTTP API and the web page. Needs the `serve` extra."""

from smolmix.extras import require

require("serve", "fastapi", "fastapi_offline", "uvicorn", "python_multipart", "prometheus_client")
