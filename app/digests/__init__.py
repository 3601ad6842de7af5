"""What `hushfind watch run` says, and to whom. Start with `rounds`."""
