"""What a newcomer asks first: the codemap, tours, the architecture, routes and the picture."""
