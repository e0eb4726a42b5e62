"""The papers' methods: a chain of stages and a classifier."""
