"""The only part with state: frontier, documents and index, and the API over them."""
