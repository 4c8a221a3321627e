"""What surrounds the pages: the web server, the warm start, and the buttons that share a view."""
