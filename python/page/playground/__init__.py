"""The Python that runs inside the page. static/python-worker.js passes each request to `service.Service`."""
