"""Context vectors, the CRF and their compound."""
