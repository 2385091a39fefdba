"""Which files make up a project, what changed, and safe ways to read them and to run git."""
