"""`python -m twentyone_widget`, for when the `twentyone` command is not on the PATH."""

from twentyone_widget.cli.main import main

raise SystemExit(main())
