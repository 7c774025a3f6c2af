"""Connects the server to AI clients, and checks that it is connected."""
