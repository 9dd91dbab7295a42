"""Reading tables, writing atomically, and hashing files."""
