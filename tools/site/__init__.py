"""The editions: the site, the book, its PDF and the downloads. Each renders `tools.lesson`."""
