"""What people run: the command line and the servers. Start at `commands`, then `services`."""
