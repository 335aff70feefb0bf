"""What commands and panels are made from, and the services that they are given."""
