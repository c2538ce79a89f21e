"""What the other folders share: showing results, files on disk, and a game's moves."""
