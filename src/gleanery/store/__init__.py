"""The database: sites, their queues, pages and recipes, and the records' tables. Only `engine` commits."""
