"""Results for people and for other programs: text, JSON, pictures and solver files."""
