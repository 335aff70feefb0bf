"""The register: its entries, and what the user does to them."""
