"""The commands, by topic. They read options and print; `Client` does the work. Start at `tree`."""
