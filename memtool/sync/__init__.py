"""One vault on several machines, through any git remote."""
