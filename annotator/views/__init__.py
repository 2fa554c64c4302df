"""The pages. Whatever changes data goes through the REST API or a service."""
