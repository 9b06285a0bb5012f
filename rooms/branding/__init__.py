"""What an operator puts on the site: its identity, its cards and its legal pages."""
