"""One typed function for each question. Every surface is made from these declarations."""
