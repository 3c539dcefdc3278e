"""Kaur (2018): regression against classification, over tf-idf vectors."""
