"""A book's rules put into words, for paper or for the screen."""
