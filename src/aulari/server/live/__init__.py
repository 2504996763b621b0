"""Work for a caller who waits for the answer: `translating`, `detection` and `recognition`."""
