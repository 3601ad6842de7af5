"""The tables, defined once for SQLite and MySQL, and the migrations that create them."""
