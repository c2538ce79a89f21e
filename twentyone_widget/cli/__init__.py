"""The `twentyone` command. Start at `main.py`. Each subcommand imports only what it needs."""
