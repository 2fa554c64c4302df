"""What joins the parts: settings, URLs, the Celery app and the `callbox` command."""
