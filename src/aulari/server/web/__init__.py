"""The HTTP side: the API, its guards, and the files of the pages."""
