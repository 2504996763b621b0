"""Where the server keeps things: the database, its schema, and the data folder."""
