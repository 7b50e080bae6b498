"""The SQLite store and its background jobs."""
