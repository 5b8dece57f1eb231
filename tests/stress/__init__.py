"""Rigs that mistreat a real running table. Run each as `python -m tests.stress.NAME`."""
