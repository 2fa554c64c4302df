"""The web application, for a WSGI server."""

import os

from django.core.wsgi import get_wsgi_application

import webapp.celery  # noqa: F401  (jobs are sent through this app)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
application = get_wsgi_application()
