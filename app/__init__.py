"""What people run: the command line, the `up` supervisor and the public site."""
