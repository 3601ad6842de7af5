"""Files that hold files. Start at `walk`, which reads whatever a converter found within a file."""
