"""What a project's users want kept: memories, and answers to questions. None of it is in the index."""
