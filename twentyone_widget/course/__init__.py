"""The course: its lessons, and the tools that they use."""
