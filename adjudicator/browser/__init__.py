"""referee.html: the page in `page/`, and the Python that it calls. That has the standard library alone."""
