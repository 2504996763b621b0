"""One file for each part of the API. A route checks a right, calls the records and answers."""
