"""A student's code: `reading` gives its syntax, and `running` records what it does."""
