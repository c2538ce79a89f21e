"""What each subcommand of `twentyone` does. Each imports only what it needs."""
