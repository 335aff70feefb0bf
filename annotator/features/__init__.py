"""Contexters and feature modules."""
